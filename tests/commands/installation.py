"""Installs the build that is under test, for the tests of what a user gets."""
import subprocess

from harness import PROGRAM


def install(folder):
    """Returns the prefix, moved under `folder`."""
    subprocess.run(["meson", "install", "--quiet", "--no-rebuild", "-C", PROGRAM.parents[1],
                    "--destdir", folder], check=True)
    return next(folder.glob("**/bin/riffle")).parents[1]
