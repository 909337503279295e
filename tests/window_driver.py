"""Drives the real window with xdotool. It waits on the window's own log of frames, never on the clock."""
import contextlib
import json
import os
import queue
import re
import struct
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

PATIENCE = float(os.environ.get("SPLINECAST_PATIENCE", 240))  # seconds, before a test is taken to hang
MARKER_KEYS = {"Pause": 284, "Scroll_Lock": 281}  # keys with no effect, and GLFW's codes for them


class Display(NamedTuple):
    name: str
    screen_file: Path  # Xvfb's framebuffer, in xwd format

    def pixels(self):
        data = self.screen_file.read_bytes()
        header = struct.unpack(">25I", data[:100])
        width, height, row_bytes, colours = header[4], header[5], header[12], header[19]
        rows = np.frombuffer(data, np.uint8, height * row_bytes, header[0] + 12 * colours)
        return rows.reshape(height, -1, 4)[:, :width, 2::-1]


@contextlib.contextmanager
def virtual_display(size="1600x1000"):
    with tempfile.TemporaryDirectory() as folder:
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{size}x24", "-nolisten", "tcp", "-noreset"]
        command += ["-fbdir", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            try:
                yield Display(":" + server.stdout.readline().decode().strip(), Path(folder) / "Xvfb_screen0")
            finally:
                server.terminate()


class Window:
    """`state` is the last record of --log-frames. With no window manager, the window lies at the screen's corner."""

    def __init__(self, program, display, *arguments, env=None, cwd=None):
        self.display = display
        self.env = {**os.environ, "DISPLAY": display.name}
        self.env.pop("WAYLAND_DISPLAY", None)
        self.errors = tempfile.TemporaryFile("w+")
        self.xdotool("mousemove", 2, 2)
        self.process = subprocess.Popen([program, *map(str, arguments), "--log-frames"], cwd=cwd, text=True,
                                        env={**self.env, **(env or {})}, stdout=subprocess.PIPE, stderr=self.errors)
        self.records = queue.Queue()
        self.state = None
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        for line in self.process.stdout:
            self.records.put(line)
        self.records.put(None)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()

    def stderr(self):
        self.errors.seek(0)
        return self.errors.read()

    def xdotool(self, *words):
        return subprocess.run(["xdotool", *map(str, words)], env=self.env, check=True, capture_output=True,
                              text=True).stdout.strip()

    def wait(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (self.state and condition(self.state)):
            assert time.monotonic() < deadline, self.state
            line = self.records.get(timeout=PATIENCE)
            assert line, f"the window ended with {self.process.wait()}: {self.stderr()}"
            self.state = json.loads(line)
        return self.state

    def sync(self, rest=True):
        """Returns once the window has dealt with all the input so far and, with `rest`, has nothing left to do."""
        last = self.wait(lambda state: True)["last_key"]
        key = "Pause" if last != MARKER_KEYS["Pause"] else "Scroll_Lock"
        self.xdotool("key", "--delay", 0, key)
        return self.wait(lambda state: state["last_key"] == MARKER_KEYS[key] and (state["at_rest"] or not rest))

    def point(self, control, x=0.5, y=0.5):
        """The pixel at those shares of a control."""
        assert control in self.state["controls"], f"no {control!r} among {sorted(self.state['controls'])}"
        left, top, right, bottom = self.state["controls"][control]
        return int(left + x * (right - left)), int(top + y * (bottom - top))

    def key(self, *keys, rest=True):
        self.xdotool("key", "--delay", 0, *keys)
        return self.sync(rest)

    def enter(self, text, rest=True):
        self.xdotool("type", "--delay", 0, "--", text)
        return self.key("Return", rest=rest)

    def hover(self, control, x=0.5, y=0.5):
        self.xdotool("mousemove", *self.point(control, x, y))

    def click(self, control, x=0.5, y=0.5, button=1, rest=True):
        self.xdotool("mousemove", *self.point(control, x, y), "mousedown", button, "mouseup", button)
        return self.sync(rest)

    def drag(self, control, dx, dy, x=0.5, y=0.5, button=1, rest=True):
        px, py = self.point(control, x, y)
        self.xdotool("mousemove", px, py, "mousedown", button, "mousemove", px + dx, py + dy, "mouseup", button)
        return self.sync(rest)

    def wheel(self, control, notches, x=0.5, y=0.5, ctrl=False):
        turn = ["click", "--delay", 0, "--repeat", abs(notches), 4 if notches > 0 else 5]
        self.xdotool("mousemove", *self.point(control, x, y),
                     *(["keydown", "ctrl", *turn, "keyup", "ctrl"] if ctrl else turn))
        return self.sync()

    def reveal(self, control):
        """Scrolls the side panel, from its top, until the whole of a control is in sight."""
        def in_sight():
            rect, panel = self.state["controls"].get(control), self.state["controls"]["Side panel"]
            return rect and panel[1] <= rect[1] and rect[3] <= panel[3]

        for notches in [20] + [-2] * 10:
            if in_sight():
                break
            self.wheel("Side panel", notches, x=0.02)
        return control

    def toggle_section(self, name):
        return self.click(self.reveal(name))

    def choose(self, control, item, rest=True):
        """From a list or a menu."""
        self.click(control, rest=False)
        return self.click(f"{control}/{item}", rest=rest)

    def fill(self, control, text, rest=True):
        self.click(control, rest=False)
        return self.enter(text, rest)

    def set_step(self, step):
        if "Step/value" not in self.state["controls"]:
            self.toggle_section("Speed")
        return self.fill("Step/value", step)

    def drop(self, *paths):
        """As a file manager does, by the XDND protocol."""
        from Xlib import X, display
        from Xlib.protocol import event
        server = display.Display(self.display.name)
        atom = server.intern_atom
        target = server.create_resource_object("window", int(self.window_id()))
        source = server.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
        for message, words in (("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]), ("XdndDrop", [0, 0, 0, 0])):
            target.send_event(event.ClientMessage(window=target, client_type=atom(message),
                                                  data=(32, [source.id, *words])))
        asked = server.next_event()
        target.change_property(asked.property, asked.target, 8, "".join(p.as_uri() + "\r\n" for p in paths).encode())
        target.send_event(event.SelectionNotify(time=asked.time, requestor=target, selection=asked.selection,
                                                target=asked.target, property=asked.property))
        assert server.next_event().client_type == atom("XdndFinished")
        server.close()
        return self.sync()

    def dismiss_notices(self):
        while self.state["notices"]:
            self.click("Dismiss")

    def numbers(self, key):
        """A setting of the scene."""
        return np.array([float(word) for word in re.split("[,;:]", self.state["scene"][key])])

    def window_id(self):
        return self.xdotool("search", "--onlyvisible", "--class", "splinecast")

    def settle_in(self, title):
        """Moves a window that has placed itself to the screen's corner, and gives it the keyboard."""
        self.xdotool("search", "--sync", "--onlyvisible", "--name", title, "windowmove", 0, 0, "windowfocus", "--sync")
        return self.sync()

    def title(self):
        return self.xdotool("getwindowname", self.window_id())

    def pixels(self, control=None):
        left, top, right, bottom = map(int, self.state["controls"][control] if control else (0, 0, *self.state["size"]))
        self.xdotool("mousemove", 9999, 9999, "getmouselocation")  # Xvfb draws the pointer into its screen
        shown = self.display.pixels()[top:bottom, left:right]
        self.xdotool("mousemove", 2, 2)
        return shown

    def press_close_button(self):
        """As a window manager does."""
        from Xlib import display
        from Xlib.protocol import event
        server = display.Display(self.display.name)
        target = server.create_resource_object("window", int(self.window_id()))
        target.send_event(event.ClientMessage(window=target, client_type=server.intern_atom("WM_PROTOCOLS"),
                                              data=(32, [server.intern_atom("WM_DELETE_WINDOW"), 0, 0, 0, 0])))
        server.sync()
        server.close()

    def quit(self, answer=None):
        """With `answer`, the window must ask about unsaved changes. Without, it must not."""
        self.xdotool("key", "--delay", 0, "ctrl+q")
        if answer:
            self.wait(lambda state: f"Unsaved/{answer}" in state["controls"])
            self.xdotool("mousemove", *self.point(f"Unsaved/{answer}"), "click", 1)
        return self.process.wait(PATIENCE)
