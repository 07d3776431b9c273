"""Stands in for a spreadsheet or a file manager: what it is given can be pasted, or dragged from its window.

    with OtherProgram({"text/plain": "a\\tb\\n"}) as spreadsheet:
        editor.press("ctrl+v")
"""

import json
import subprocess
import sys

from driver import xdotool


class OtherProgram:
    def __init__(self, contents):
        self.process = subprocess.Popen([sys.executable, "-B", __file__, json.dumps(contents)],
                                        stdout=subprocess.PIPE, text=True)

    def __enter__(self):
        self.window = self.process.stdout.readline().strip()
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.communicate()

    def drag_to(self, editor, x, y, is_done):
        """The two programs negotiate as the pointer moves, so it lingers before it lets go."""
        def dropped():
            xdotool("windowactivate", "--sync", self.window)
            left, top, width, height = editor.screen.windows(self.process.pid)[0][:4]
            start = (left + width // 2, top + height // 2)
            xdotool("mousemove", *start, "mousedown", 1, "sleep", 0.1, "mousemove", start[0] + 20, start[1])
            for nearer in range(6, -1, -1):
                xdotool("sleep", 0.1, "mousemove", x + nearer, y)
            xdotool("sleep", 0.2, "mouseup", 1)
            return any(is_done() for look in range(30))
        editor.wait(dropped, "the drop")


def main(contents):
    import gi
    gi.require_versions({"Gdk": "4.0", "GdkX11": "4.0", "Gtk": "4.0"})
    from gi.repository import Gdk, GdkX11, GLib, Gtk

    provider = Gdk.ContentProvider.new_union(
        [Gdk.ContentProvider.new_for_bytes(kind, GLib.Bytes(text.encode()))
         for kind, text in contents.items()])
    window = Gtk.Window(title="Other", default_width=80, default_height=60, decorated=False)
    window.add_controller(Gtk.DragSource(content=provider, actions=Gdk.DragAction.COPY))

    def on_active(*arguments):
        window.get_clipboard().set_content(provider)
        window.get_display().sync()
        window.disconnect(handler)
        print(GdkX11.X11Surface.get_xid(window.get_surface()), flush=True)
    handler = window.connect("notify::is-active", on_active)
    window.present()
    GLib.MainLoop().run()


if __name__ == "__main__":
    main(json.loads(sys.argv[1]))
