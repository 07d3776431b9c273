import subprocess
import sys
from pathlib import Path

import pytest

from desktop import Desktop
from driver import Editor
from harness import PROGRAM, Riffle


@pytest.fixture(scope="session")
def desktop():
    with Desktop() as running:
        yield running


@pytest.fixture
def riffle(tmp_path):
    return Riffle(tmp_path)


@pytest.fixture
def start(desktop, tmp_path, monkeypatch):
    """Starts the editor in the test's folder. A warning fails the test."""
    editors = []
    monkeypatch.setenv("RIFFLE_WORKSPACE", f"{tmp_path}-workspace")
    for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", f"{tmp_path}-home/{kind.lower()}")

    def start_editor(*arguments, program=PROGRAM):
        editors.append(Editor(program, *arguments, folder=tmp_path))
        return editors[-1]

    yield start_editor
    for editor in editors:
        status, messages, warnings = editor.process.poll(), editor.messages(), editor.warnings()
        editor.stop()
        assert status in (None, 0) and not warnings, messages


@pytest.fixture
def notifications(desktop):
    with subprocess.Popen([sys.executable, Path(__file__).with_name("notification_server.py")],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as server:
        server.stdout.readline()
        yield server
        server.kill()
