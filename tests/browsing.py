"""A real browser, for tests that take `page` and `live_server`."""

import os

import pytest

from tests.needs import program

PATIENCE = 90_000  # milliseconds, which only stop a hang
# What htmx logs when typing on, or leaving the page, cancels a request. A failed one logs more than these.
CANCELLED = ("htmx:afterRequest", "htmx:sendAbort")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    executable = os.environ.get("TEST_BROWSER") or program("chromium", "chromium-browser", "google-chrome")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop in the test's thread.
        chromium = playwright.chromium.launch(executable_path=executable)
        yield chromium
        chromium.close()


@pytest.fixture
def page(browser):
    """Fails the test if the page logged an error. A test that expects one clears `page.errors`."""
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    page = context.new_page()
    page.set_default_timeout(PATIENCE)
    page.errors = []
    page.on("console", lambda message: message.type == "error" and page.errors.append(message.text))
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    yield page
    context.close()
    assert [error for error in page.errors if error not in CANCELLED] == []
