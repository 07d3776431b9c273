"""Works the editor as a person does: finds widgets through AT-SPI, and clicks and types through the X server.

By hand, on the desktop that `desktop.py` keeps:

    editor = Editor("build/app/riffle", "data/sales.riffle")
    editor.click("Totals")
    editor.screenshot("window.png")
"""

import itertools
import os
import re
import subprocess
import tempfile
import time

from gi.repository import GLib

from desktop import PATIENCE, wait_for
from screen import current_screen
from tree import ACCESSIBLE, Tree

BUTTON = "push button"
ENTRY = "text"
ITEM = "list item"
LABEL = "label"
GROUP = "panel"
FRAME_SECONDS = 0.02


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True).stdout


def extents(node):
    return tuple(node.queryComponent().getExtents(1))


def ancestors(node):
    while node is not None:
        yield node
        node = node.parent


def is_popup(node):
    return node.name == "RfPicker" or node.getRoleName() == "menu"


def activate(window, name):
    """For an action that has no key of its own."""
    actions = window.queryAction()
    names = [actions.getName(number) for number in range(actions.nActions)]
    if name in names:
        actions.doAction(names.index(name))


class Editor:
    """A widget is named by a string or a compiled pattern, and optionally its role and a widget around it."""

    def __init__(self, program, *arguments, folder=None, pipes=False):
        # Importing it connects to the bus that the environment names by then.
        import pyatspi
        self.atspi = pyatspi
        self.log = tempfile.TemporaryFile("w+")
        # GTK and its libraries keep memory until the process ends.
        environment = dict(os.environ, G_DEBUG="fatal-criticals", ASAN_OPTIONS="detect_leaks=0")
        self.process = subprocess.Popen([os.path.abspath(program), *map(str, arguments)], cwd=folder,
                                        env=environment, text=True, stdin=subprocess.PIPE if pipes else None,
                                        stdout=subprocess.PIPE if pipes else self.log, stderr=self.log)
        self.application = self.wait(self.find_application, "the editor to start")
        self.tree = Tree(self.application)
        self.screen = current_screen()
        self.wait(self.windows, "its window")
        self.regions = {}
        self.chose_file = False

    def find_application(self):
        for application in self.atspi.Registry.getDesktop(0):
            if application is not None and application.get_process_id() == self.process.pid:
                return application
        return None

    def messages(self):
        self.log.seek(0)
        return self.log.read()

    def warnings(self):
        """GTK's file dialog changes the arrows of its path bar while it lays them out, and so may warn that a
        button has no allocation. That one is left out."""
        return [line for line in self.messages().splitlines() if "-WARNING **" in line
                and not (self.chose_file and "snapshot GtkButton" in line)]

    def stop(self):
        self.process.kill()
        self.process.wait()
        self.log.close()

    def wait(self, condition, what):
        def attempt():
            assert self.process.poll() is None, f"the editor has ended:\n{self.messages()}"
            try:
                return condition()
            except (GLib.Error, IndexError, NotImplementedError):
                # A widget went away while it was being looked at.
                return None
        return wait_for(attempt, what)

    def search(self, name, role=None, within=None, most=None):
        """Visible widgets, outermost first. GTK counts the hidden pages of a stack among them."""
        wanted = name.fullmatch if isinstance(name, re.Pattern) else name.__eq__

        def look():
            found = self.tree.search(within or self.application, wanted, role)
            return [list(itertools.islice(found, most))]
        return iter(self.wait(look, "the widgets to keep still")[0])

    def find(self, name, role=None, within=None, index=0):
        return self.wait(lambda: list(self.search(name, role, within, index + 1))[index:], repr(name))[0]

    def wait_gone(self, name, role=None, within=None):
        self.wait(lambda: not list(self.search(name, role, within)), f"{name!r} to go")

    def region(self, name):
        if name not in self.regions:
            self.regions[name] = self.find(name, GROUP)
        return self.regions[name]

    canvas = property(lambda self: self.region("Canvas"))
    form = property(lambda self: self.region("Step Settings"))
    results = property(lambda self: self.region("Results"))

    def windows(self):
        return self.screen.windows(self.process.pid)

    def popups(self):
        return [place for place in self.windows() if place.is_popup]

    def catch_up(self):
        """Lets the editor handle the input so far: each question takes a turn of its main loop."""
        for turn in range(3):
            self.tree.ask([(self.application.path, ACCESSIBLE, "GetRole", None)])

    def locate(self, node):
        """A point of a widget on the screen. GTK tells only where it is within its window or popover."""
        x, y, width, height = extents(node)
        surface = next(up for up in ancestors(node) if is_popup(up) or up.parent == self.application)
        left, top, inner_width, inner_height = extents(surface)
        for window_x, window_y, outer_width, outer_height, popup in self.windows():
            border = (outer_width - inner_width) // 2
            fits = 0 <= border <= 8 and abs(outer_height - inner_height) <= 16
            if width and fits and popup == is_popup(surface):
                # Near its corner, since the size of a step that is zoomed out is given unscaled.
                return (window_x + border + x - left + min(width // 2, 24),
                        window_y + border + y - top + min(height // 2, 12))
        return None

    def point(self, node):
        """Where a widget is, once it has stopped moving. A point stands for itself."""
        if isinstance(node, tuple):
            return node

        def settled():
            first = self.locate(node)
            time.sleep(FRAME_SECONDS)
            return first if first == self.locate(node) else None
        return self.wait(settled, "a widget to be laid out")

    def hover(self, target, role=None, within=None, index=0):
        """Puts the pointer on `target`, which is a widget, its name, or a point."""
        def arrived():
            is_name = isinstance(target, (str, re.Pattern))
            # By name, it is looked for again, as a widget may be replaced by its like.
            node = self.find(target, role, within, index) if is_name else target
            point = node if isinstance(node, tuple) else self.locate(node)
            if point is None or not self.settled_front():
                return False
            self.screen.move(point)
            time.sleep(FRAME_SECONDS)
            self.catch_up()
            # The pointer jumps, so it can land on the tooltip of where it was, which would take a click.
            return (node is point or self.locate(node) == point) and not self.screen.is_over_tooltip()
        self.wait(arrived, f"the pointer to reach {target!r}")

    def click(self, target, role=None, within=None, index=0, button=1):
        self.hover(target, role, within, index)
        self.screen.press(button)
        self.screen.release(button)
        self.catch_up()

    def double_click(self, target):
        self.hover(target)
        xdotool("click", "--repeat", 2, "--delay", 20, 1)

    def drag(self, start, end):
        (x, y), (to_x, to_y) = self.point(start), self.point(end)
        self.hover((x, y))
        self.screen.press(1)
        for point in ((x + to_x) // 2, (y + to_y) // 2), (to_x, to_y):
            self.screen.move(point)
            time.sleep(FRAME_SECONDS)
            self.catch_up()
        self.screen.release(1)
        self.catch_up()

    def settled_front(self):
        """The window manager takes its time over a window that has opened or closed."""
        managed = [place for place in self.windows() if not place.is_popup]
        return len(managed) == self.application.childCount and self.screen.find_front()

    def wait_for_keyboard(self):
        self.wait(lambda: self.settled_front() == self.process.pid, "a window to have the keyboard")

    def press(self, *keys):
        self.wait_for_keyboard()
        xdotool("key", *keys)
        self.catch_up()

    def type(self, text):
        self.wait_for_keyboard()
        xdotool("type", "--delay", 4, "--", text)
        self.catch_up()

    def text(self, node):
        return node.queryText().getText(0, node.queryText().characterCount)

    def fill(self, name, text, within=None, index=0):
        entry = self.find(name, ENTRY, within or self.form, index)
        self.click(entry)
        self.press("ctrl+a")
        self.type(text)
        self.wait(lambda: self.text(entry) == text, f"{text!r} to be typed")

    def close_popup(self):
        self.press("Escape")
        self.wait(lambda: not self.popups(), "the popup to close")

    def dismiss(self, title):
        self.press("Escape")
        self.wait_gone(title, "frame")

    def quit(self):
        self.press("ctrl+q")
        assert self.process.wait(PATIENCE) == 0

    def bring_forward(self):
        """Brings its only window in front of other programs'."""
        window = xdotool("search", "--onlyvisible", "--pid", self.process.pid).strip()
        xdotool("windowactivate", "--sync", window)
        self.wait_for_keyboard()

    def resize(self, width, height):
        """The active window."""
        xdotool("getactivewindow", "windowsize", width, height)
        self.wait(lambda: self.windows()[0].width == width, "the window's new size")
        self.catch_up()

    def open_list(self, button):
        self.click(button)
        self.find("RfPicker", within=button)

    def pick(self, button, *titles, within=None, index=0, several=False):
        """Opens a list, and clicks its items."""
        node = self.find(button, BUTTON, within or self.form, index)
        self.open_list(node)
        for title in titles:
            self.click(title, ITEM, node)
        if several:
            self.close_popup()
        self.wait(lambda: not self.popups(), "the list to close")

    def choose_step(self, search):
        """Takes the best match in the list of steps, which is about to open."""
        self.find("RfPicker")
        self.wait(self.popups, "the list of steps")
        self.type(search)
        self.press("Return")
        self.wait(lambda: not self.popups(), "the list to close")

    def add_next(self, label):
        self.click("Next", BUTTON, self.canvas)
        self.choose_step(label)
        self.find(re.compile(f"{label}|.*-result.*"), GROUP, self.canvas)

    def step(self, title):
        return self.find(title, GROUP, self.canvas)

    def dot(self, title, name):
        return self.find(name, "image", self.step(title))

    def wait_active(self, title):
        def is_active():
            return re.fullmatch(title, xdotool("getactivewindow", "getwindowname").strip())
        self.wait(is_active, f"a window called {title!r}")

    def choose_file(self, title, path):
        """Gives a path to the file dialog, which is about to open. Not by keys: the dialog's completions
        garble some, it ignores Return while it is busy, and a spare one would reach the window behind."""
        self.chose_file = True
        self.wait_active(title)
        self.wait_for_keyboard()
        if not title.startswith("Save"):
            self.press("ctrl+l")
        dialog = self.application[self.application.childCount - 1]

        def focused():
            return [entry for entry in self.search(re.compile(".*"), ENTRY, dialog)
                    if entry.getState().contains(self.atspi.STATE_FOCUSED)]
        [entry] = self.wait(focused, "the dialog's entry")

        def accepted():
            if not any(window is not None and window.path == dialog.path for window in self.application):
                return True
            if self.text(entry) != str(path):
                entry.queryEditableText().setTextContents(str(path))
            activate(dialog, "default.activate")
            time.sleep(10 * FRAME_SECONDS)
            return False
        self.wait(accepted, "the dialog to take the path")

    def expect(self, text, within=None):
        """Waits for a label that has `text` in it."""
        return self.find(re.compile(f".*{re.escape(text)}.*", re.DOTALL), LABEL, within or self.results)

    def screenshot(self, path):
        """Needs ImageMagick."""
        subprocess.run(["import", "-window", "root", path], check=True)
