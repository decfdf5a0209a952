"""Debian's chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from helpers import missing

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
QUIET += ["--disable-background-networking", "--disable-component-update"]


@contextmanager
def chromium():
    """Launch a browser. The headless shell is preferred, as it opens a page with far less work."""
    program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
    if not program:
        missing("chromium is not installed")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


def sign_in(page, token):
    """Enter a token on the sign-in page, and wait until it is accepted."""
    page.get_by_label("Token").fill(token)
    page.get_by_label("Token").press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
