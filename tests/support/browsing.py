"""Opens a file in the real Chromium, and keeps count of all that the page tries to do. Firefox is at the end."""

import json
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from itertools import count

import pytest


@pytest.fixture(scope="module")
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def visiting(chromium, path, width=1280, locale="en-US", address="", **options):
    """Fails if the page asks for anything but itself, opens a dialog, breaks its own policy or throws."""
    faults = []
    url = path.as_uri()
    with chromium.new_context(viewport={"width": width, "height": 800}, locale=locale, **options) as context:
        context.set_default_timeout(15_000)
        context.route("**/*", lambda route: route.continue_() if route.request.url == url else route.abort())
        page = context.new_page()
        page.on("request", lambda sent: sent.url == url or sent.url.startswith("data:") or faults.append(sent.url))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("pageerror", faults.append)
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(url + address)
        page.wait_for_selector("main:not([aria-busy=true])")
        yield page
        assert page.evaluate("window.ran") is None
    assert not faults


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")


class Firefox:
    """One tab, over WebDriver BiDi. Playwright drives only its own build of Firefox."""

    ENTER = "\ue007"

    def __init__(self, socket):
        self._socket, self._numbers, self.faults = socket, count(1), []
        self._call("session.new", capabilities={})
        self._call("session.subscribe", events=["log.entryAdded"])
        # In the first tab, the address bar keeps the focus.
        self._tab = self._call("browsingContext.create", type="tab")["context"]

    def _call(self, method, **params):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60))).get("id") != number:
            self.faults += [message["params"]["text"]] * (message["params"].get("level") in ("warn", "error"))
        assert message["type"] == "success", message
        return message["result"]

    def do(self, command, **params):
        return self._call(command if "." in command else f"browsingContext.{command}", context=self._tab, **params)

    def open(self, url, width=1280):
        self.do("navigate", url="about:blank", wait="complete")
        self.do("setViewport", viewport={"width": width, "height": 800})
        self.do("navigate", url=url, wait="complete")
        self.wait_for("document.querySelector('main').ariaBusy !== 'true'")

    def evaluate(self, expression):
        code = f"JSON.stringify({expression}) ?? 'null'"
        answer = self._call("script.evaluate", expression=code, target={"context": self._tab}, awaitPromise=False)
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def wait_for(self, expression):
        deadline = time.monotonic() + 15
        while not self.evaluate(f"Boolean({expression})"):
            assert time.monotonic() < deadline, expression
            time.sleep(0.02)

    def texts(self, selector):
        return self.evaluate(f"[...document.querySelectorAll({json.dumps(selector)})].map(one => one.innerText)")

    def type(self, selector, keys):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")
        actions = [{"type": motion, "value": key} for key in keys for motion in ("keyDown", "keyUp")]
        self.do("input.performActions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])


@contextmanager
def japanese_firefox(folder):
    from websockets.sync.client import connect

    preferences = {"intl.accept_languages": "ja,en", "network.dns.disabled": True}
    (folder / "user.js").write_text("".join(f"user_pref({json.dumps(one)[1:-1]});\n" for one in preferences.items()))
    command = ["firefox-esr", "--headless", "--offline", "--profile", folder, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(found[0] for line in process.stderr if (found := re.search(r"ws://127\S+", line)))
            with connect(f"{url}/session", proxy=None, max_size=None) as socket:
                yield Firefox(socket)
        finally:
            process.kill()
