from contextlib import ExitStack

import pytest

from browsing import chromium, sign_in
from firms import open_firm


@pytest.fixture(scope="package")
def browser():
    """It ends with the package, since no other event loop can run in its thread meanwhile."""
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def firm(tmp_path_factory):
    """The served shop, with 60 contracts. A file that needs another overrides this fixture."""
    with open_firm(tmp_path_factory.mktemp("firm")) as firm:
        firm.stock()
        yield firm


@pytest.fixture(scope="package")
def firm_for_files(tmp_path_factory):
    """One such shop for all the tests of what is shown of files. Each uses its own contracts."""
    with open_firm(tmp_path_factory.mktemp("files")) as firm:
        firm.stock()
        yield firm


@pytest.fixture
def new_page(browser):
    """A script's error, or anything that the security policy blocks, fails the test."""
    faults = []

    def note_if_blocked(message):
        if "Security Policy" in message.text:
            faults.append(message.text)

    def opened(url):
        page = contexts.enter_context(browser.new_context()).new_page()
        page.on("pageerror", faults.append)
        page.on("console", note_if_blocked)
        page.goto(url)
        return page

    with ExitStack() as contexts:
        yield opened
    assert faults == []


@pytest.fixture
def visit(firm, new_page):
    def signed_in(user, path="/"):
        page = new_page(firm.url + path)
        sign_in(page, firm.server.token(user))
        return page

    return signed_in
