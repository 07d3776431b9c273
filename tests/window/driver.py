"""Works the editor as a person does: finds widgets through AT-SPI, and clicks and types with xdotool.

By hand, on the desktop that `desktop.py` keeps:

    editor = Editor("build/app/riffle", "data/sales.riffle")
    editor.click("Totals")
    editor.screenshot("window.png")
"""

import os
import re
import subprocess
import tempfile

from desktop import wait_for


def xdotool(*arguments):
    return subprocess.run(["xdotool", *map(str, arguments)], capture_output=True, text=True).stdout


def descend(node):
    """The widgets on the screen under `node`, with itself."""
    yield node
    for child in node:
        if child is not None:
            yield from descend(child)


def is_called(node, name):
    return name.fullmatch(node.name) if isinstance(name, re.Pattern) else node.name == name


class Editor:
    def __init__(self, program, *arguments, folder=None):
        # Importing it connects to the bus that the environment names by then.
        import pyatspi
        self.atspi = pyatspi
        self.log = tempfile.TemporaryFile("w+")
        # GTK and its libraries keep memory until the process ends.
        environment = dict(os.environ, G_DEBUG="fatal-warnings", ASAN_OPTIONS="detect_leaks=0")
        self.process = subprocess.Popen([os.path.abspath(program), *map(str, arguments)], cwd=folder,
                                        env=environment, stdout=self.log, stderr=self.log)
        self.application = self.wait(self.find_application, "the editor to start")
        self.find("Open")

    def find_application(self):
        for application in self.atspi.Registry.getDesktop(0):
            if application is not None and application.get_process_id() == self.process.pid:
                return application if application.childCount else None
        return None

    def messages(self):
        self.log.seek(0)
        return self.log.read()

    def stop(self):
        self.process.kill()
        self.process.wait()

    def wait(self, condition, what):
        from gi.repository import GLib

        def attempt():
            assert self.process.poll() is None, f"the editor has ended:\n{self.messages()}"
            try:
                return condition()
            except (GLib.Error, IndexError):
                # A widget went away while it was being looked at.
                return None
        return wait_for(attempt, what)

    def search(self, name, role=None, within=None):
        root = within or self.application
        return (node for node in descend(root) if is_called(node, name) and role in (None, node.getRoleName()))

    def find(self, name, role=None, within=None):
        return self.wait(lambda: list(self.search(name, role, within))[:1], repr(name))[0]
