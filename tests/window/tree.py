"""Searches an application's accessible tree. pyatspi would wait for each answer before it asks again, so
this asks about a whole level of the tree at once."""

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib  # noqa: E402

ACCESSIBLE = "org.a11y.atspi.Accessible"
NAME = GLib.Variant("(ss)", (ACCESSIBLE, "Name"))
# These have many parts, none of them with a name of its own.
OPAQUE = {"GtkScrollbar"}


class Tree:
    def __init__(self, application):
        session = Gio.bus_get_sync(Gio.BusType.SESSION)
        [address] = session.call_sync("org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress", None,
                                      None, 0, -1)
        flags = Gio.DBusConnectionFlags
        self.bus = Gio.DBusConnection.new_for_address_sync(
            address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION)
        self.owner = application.app.bus_name
        self.context = GLib.MainContext()

    def ask(self, questions):
        """The answer to each (path, interface, method, arguments); None where the widget has gone."""
        answers = {}

        def note(bus, result, number):
            try:
                answers[number] = bus.call_finish(result).get_child_value(0)
            except GLib.Error:
                answers[number] = None
        self.context.push_thread_default()
        for number, question in enumerate(questions):
            self.bus.call(self.owner, *question, None, 0, -1, None, note, number)
        self.context.pop_thread_default()
        while len(answers) < len(questions):
            self.context.iteration(True)
        return [answers[number] for number in range(len(questions))]

    def role(self, path):
        [number] = self.ask([(path, ACCESSIBLE, "GetRole", None)])
        return None if number is None else Atspi.role_get_name(number.get_uint32())

    def search(self, top, wanted, role):
        """The widgets from `top` down whose names pass `wanted`, outermost first. Raises IndexError if the
        tree changes meanwhile, since a widget may then have been missed."""
        level = [(top.path, ())]
        while level:
            answers = self.ask([question for path, route in level for question in (
                (path, "org.freedesktop.DBus.Properties", "Get", NAME),
                (path, ACCESSIBLE, "GetChildren", None))])
            below = []
            for (path, route), name, children in zip(level, answers[::2], answers[1::2]):
                called = name.get_variant().get_string() if name is not None else None
                if called is None or children is None or called in OPAQUE:
                    continue
                if wanted(called) and (role is None or self.role(path) == role):
                    yield follow(top, route)
                for index in range(children.n_children()):
                    child = children.get_child_value(index).get_child_value(1).get_string()
                    below.append((child, (*route, (index, child))))
            level = below


def follow(node, route):
    for index, path in route:
        node = node.getChildAtIndex(index)
        # Asked for one child, a stack gives the page that is around it.
        if node is not None and node.path != path:
            node = node.getChildAtIndex(0)
        if node is None or node.path != path:
            raise IndexError(path)
    return node
