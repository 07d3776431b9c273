"""Stands in for the desktop's notification service. Prints each notification as JSON, and clicks the last one
for each line that it reads."""

import json
import sys

from gi.repository import Gio, GLib

NAME, PATH = "org.freedesktop.Notifications", "/org/freedesktop/Notifications"
INTERFACE = (f'<node><interface name="{NAME}"><method name="Notify">'
             + "".join(f'<arg type="{kind}"/>' for kind in ["s", "u", "s", "s", "s", "as", "a{sv}", "i"])
             + '<arg type="u" direction="out"/></method>'
             + '<method name="CloseNotification"><arg type="u"/></method></interface></node>')


def answer(connection, sender, path, interface, method, arguments, invocation):
    invocation.return_value(GLib.Variant("(u)", (1,)) if method == "Notify" else None)
    if method == "Notify":
        print(json.dumps(arguments.unpack()[3:5]), flush=True)


def click(*arguments):
    bus.emit_signal(None, PATH, NAME, "ActionInvoked", GLib.Variant("(us)", (1, "default")))
    return bool(sys.stdin.readline())


if __name__ == "__main__":
    bus = Gio.bus_get_sync(Gio.BusType.SESSION)
    bus.register_object(PATH, Gio.DBusNodeInfo.new_for_xml(INTERFACE).interfaces[0], answer)
    Gio.bus_own_name_on_connection(bus, NAME, Gio.BusNameOwnerFlags.NONE, lambda *unused: print(flush=True))
    GLib.io_add_watch(sys.stdin, GLib.PRIORITY_DEFAULT, GLib.IO_IN, click)
    GLib.MainLoop().run()
