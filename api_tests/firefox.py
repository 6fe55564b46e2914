"""A stock Firefox, driven over WebDriver BiDi. Playwright needs its own build, and Debian has no geckodriver."""

import base64
import itertools
import json
import os
import shutil
import subprocess
import time
from contextlib import closing, contextmanager

import websocket

PATIENCE_SECONDS = 60
ARROW_RIGHT, ENTER = "\ue014", "\ue007"
QUIET = {
    "app.update.disabledForTesting": True,
    "browser.newtabpage.enabled": False,
    "browser.startup.page": 0,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
}


class Firefox:
    """One tab. `faults` lists its uncaught errors and the errors in its console."""

    def __init__(self, socket, downloads):
        self.socket, self.downloads, self.faults, self.ids = socket, downloads, [], itertools.count()
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("session.subscribe", events=["log.entryAdded"], contexts=[self.context])

    def send(self, method, **params):
        own = next(self.ids)
        self.socket.send(json.dumps({"id": own, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv())).get("id") != own:
            if message["params"]["level"] == "error":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def resize(self, width, height):
        self.send("browsingContext.setViewport", context=self.context, viewport={"width": width, "height": height})

    def evaluate(self, expression):
        """Its value, as JSON has it. `$` finds an element."""
        source = f"(async ($) => JSON.stringify(await ({expression}) ?? null))((css) => document.querySelector(css))"
        reply = self.send("script.evaluate", expression=source, target={"context": self.context}, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return json.loads(reply["result"]["value"])

    def until(self, condition):
        """Wait for a JavaScript expression or a Python function to be true, and return its value."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (value := condition() if callable(condition) else self.evaluate(condition)):
            assert time.monotonic() < deadline, (condition, self.faults)
            time.sleep(0.1)
        return value

    def until_text(self, css, text):
        self.until(f"$({json.dumps(css)})?.textContent.includes({json.dumps(text)})")

    def act(self, kind, actions):
        self.send(
            "input.performActions", context=self.context, actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def drag(self, css, *points):
        """Through points that are given as shares of the element's width and height."""
        self.evaluate(f"$({json.dumps(css)}).scrollIntoView({{block: 'nearest'}})")
        box = self.evaluate(f"$({json.dumps(css)}).getBoundingClientRect()")
        first, *rest = (
            {"type": "pointerMove", "x": round(box["x"] + x * box["width"]), "y": round(box["y"] + y * box["height"])}
            for x, y in points
        )
        self.act("pointer", [first, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}])

    def click(self, css):
        self.drag(css, (0.5, 0.5))

    def press_button(self, label):
        find = f"[...document.querySelectorAll('button')].find((each) => each.innerText === {json.dumps(label)})"
        self.evaluate(f"($('[data-next]')?.removeAttribute('data-next'), {find}.setAttribute('data-next', ''))")
        self.click("[data-next]")

    def type(self, keys):
        self.act("key", [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")])

    def fill(self, css, text):
        self.click(css)
        self.evaluate(f"$({json.dumps(css)}).select()")
        self.type(text)

    def download(self, label, name):
        self.press_button(label)
        file = self.downloads / name
        self.until(lambda: file.exists() and file.stat().st_size and not list(self.downloads.glob("*.part")))
        return file.read_bytes()

    def screenshot(self):
        return base64.b64decode(self.send("browsingContext.captureScreenshot", context=self.context)["data"])


@contextmanager
def firefox(folder):
    """The one on the PATH, or the one that FIREFOX names. It keeps its profile and its downloads in the folder."""
    program = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or "firefox"
    (downloads := folder / "downloads").mkdir()
    preferences = QUIET | {
        "browser.download.alwaysOpenPanel": False,
        "browser.download.dir": str(downloads),
        "browser.download.folderList": 2,
    }
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in preferences.items())
    (folder / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    announcement = folder / "WebDriverBiDiServer.json"
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            while not (announcement.exists() and announcement.stat().st_size):
                assert process.poll() is None, "Firefox did not start."
                time.sleep(0.1)
            address = "ws://{ws_host}:{ws_port}/session".format(**json.loads(announcement.read_text()))
            options = {"timeout": 2 * PATIENCE_SECONDS, "suppress_origin": True, "http_no_proxy": ["*"]}
            with closing(websocket.create_connection(address, **options)) as socket:
                yield Firefox(socket, downloads)
        finally:
            process.terminate()
