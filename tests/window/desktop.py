"""A private X server, session bus and window manager for the editor to run in."""

import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time

PATIENCE = float(os.environ.get("RIFFLE_PATIENCE", 60))


def wait_for(condition, what):
    """Polls until `condition` gives something true, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"gave up waiting for {what}")
        time.sleep(0.03)
    return result


class Desktop:
    """Entering it points this process's environment at the new desktop."""

    def __init__(self, size="1400x900"):
        self.size = size
        self.processes = []
        self.environment = {}
        self.home = tempfile.TemporaryDirectory(prefix="riffle-", ignore_cleanup_errors=True)

    def start(self, *command):
        process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True,
                                   start_new_session=True)
        self.processes.append(process)
        return process

    def export(self, **variables):
        self.environment.update(variables)
        os.environ.update(variables)

    def __enter__(self):
        home = self.home.name
        for name in ("WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "NO_AT_BRIDGE", "GTK_A11Y", "GTK_THEME"):
            os.environ.pop(name, None)
        self.export(XDG_RUNTIME_DIR=home, XDG_CONFIG_HOME=home, XDG_CONFIG_DIRS=home, XDG_DATA_HOME=home,
                    XDG_STATE_HOME=home, RIFFLE_WORKSPACE=f"{home}/workspace", GDK_BACKEND="x11",
                    GSK_RENDERER="cairo", GSETTINGS_BACKEND="memory", GIO_USE_VFS="local", GTK_USE_PORTAL="0",
                    ADW_DISABLE_PORTAL="1", GDK_DEBUG="gl-disable", LC_ALL="C.UTF-8")
        os.mkdir(f"{home}/gtk-4.0")
        with open(f"{home}/gtk-4.0/settings.ini", "w") as settings:
            settings.write("[Settings]\ngtk-enable-animations=0\ngtk-cursor-blink=0\n"
                           "gtk-font-name=Cantarell 11\n")

        server = self.start("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset",
                            "-screen", "0", f"{self.size}x24")
        self.export(DISPLAY=":" + server.stdout.readline().strip())
        bus = self.start("dbus-daemon", "--session", "--nofork", "--print-address")
        self.export(DBUS_SESSION_BUS_ADDRESS=bus.stdout.readline().strip())
        self.start("openbox", "--startup", "echo ready").stdout.readline()
        return self

    def __exit__(self, *exception):
        for process in reversed(self.processes):
            os.killpg(process.pid, signal.SIGTERM)
            process.wait()
            process.stdout.close()
        self.home.cleanup()


if __name__ == "__main__":
    # By hand: prints the variables for another shell to export, and keeps the desktop until it is stopped.
    signal.signal(signal.SIGTERM, lambda *arguments: sys.exit())
    with Desktop(*sys.argv[1:]) as desktop:
        for variable, value in desktop.environment.items():
            print(f"export {variable}={shlex.quote(value)}", flush=True)
        signal.pause()
