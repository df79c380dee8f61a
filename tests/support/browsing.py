"""Opens a file in the real Chromium, and keeps count of all that the page tries to do."""

import shutil
from contextlib import contextmanager

import pytest


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def visiting(chromium, path, width=1280, **options):
    """Fails if the page asks for anything but itself, opens a dialog, breaks its own policy or throws."""
    faults = []
    url = path.as_uri()
    with chromium.new_context(viewport={"width": width, "height": 800}, **options) as context:
        context.set_default_timeout(15_000)
        context.route("**/*", lambda route: route.continue_() if route.request.url == url else route.abort())
        page = context.new_page()
        page.on("request", lambda sent: sent.url == url or sent.url.startswith("data:") or faults.append(sent.url))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(url)
        page.wait_for_selector("main:not([aria-busy=true])")
        yield page
        assert page.evaluate("window.ran") is None
    assert not faults


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
