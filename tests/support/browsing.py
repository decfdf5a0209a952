"""Debian's chromium, driven by Playwright."""

import shutil
from contextlib import contextmanager

import httpx
from playwright.sync_api import expect, sync_playwright

from helpers import missing

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
QUIET += ["--disable-background-networking", "--disable-component-update"]
MARKUP = "</pre></textarea>\"'><img src=x id=injected onerror=alert(1)>{{7*7}}"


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


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name).first.click()


def text(page):
    return page.locator("main").inner_text()


def http_of(page):
    """Return an HTTP client with the page's cookie."""
    cookies = {each["name"]: each["value"] for each in page.context.cookies()}
    return httpx.Client(base_url=httpx.URL(page.url).join("/"), cookies=cookies, trust_env=False)


def csrf_of(page):
    return {"csrf": page.locator("[name=csrf]").first.input_value()}
