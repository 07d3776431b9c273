"""The X server's windows and pointer. Asking it directly is many times quicker than starting a program."""

import collections
import functools
import os
import time

from Xlib import X, display, error
from Xlib.ext import xtest

Place = collections.namedtuple("Place", "x y width height is_popup")
DOUBLE_CLICK_SECONDS = 0.45


class Screen:
    def __init__(self, name):
        self.server = display.Display(name)
        self.root = self.server.screen().root
        self.last_press = (None, 0)

    def property(self, window, name):
        found = window.get_full_property(self.server.get_atom(name), X.AnyPropertyType)
        return found.value if found else []

    def is_tooltip(self, window):
        kinds = self.property(window, "_NET_WM_WINDOW_TYPE")
        return self.server.get_atom("_NET_WM_WINDOW_TYPE_TOOLTIP") in kinds

    def place(self, window, pid):
        try:
            attributes = window.get_attributes()
            if attributes.map_state != X.IsViewable or pid not in self.property(window, "_NET_WM_PID"):
                return None
            size, corner = window.get_geometry(), self.root.translate_coords(window, 0, 0)
            place = Place(corner.x, corner.y, size.width, size.height, bool(attributes.override_redirect))
            return None if self.is_tooltip(window) else place
        except error.XError:
            return None

    def windows(self, pid):
        """Where a process's visible windows and popups are, topmost first."""
        managed = [self.server.create_resource_object("window", number)
                   for number in self.property(self.root, "_NET_CLIENT_LIST_STACKING")]
        places = (self.place(window, pid) for window in reversed(managed + self.root.query_tree().children))
        return [place for place in places if place]

    def find_front(self):
        """The process whose window is on top and gets the keys; None while that is changing."""
        stack = list(self.property(self.root, "_NET_CLIENT_LIST_STACKING"))
        if not stack or list(self.property(self.root, "_NET_ACTIVE_WINDOW")[:1]) != stack[-1:]:
            return None
        try:
            window = self.server.create_resource_object("window", stack[-1])
            return next(iter(self.property(window, "_NET_WM_PID")), None)
        except error.XError:
            return None

    def is_over_tooltip(self):
        window = self.root.query_pointer().child
        try:
            return bool(window) and self.is_tooltip(window)
        except error.XError:
            return True

    def color(self, point):
        """Red, green and blue, from 0 to 255."""
        pixel = self.root.get_image(*point, 1, 1, X.ZPixmap, 0xFFFFFF).data
        blue, green, red = (pixel.encode() if isinstance(pixel, str) else pixel)[:3]
        return red, green, blue

    def send(self, *event, **place):
        xtest.fake_input(self.server, *event, **place)
        self.server.sync()

    def move(self, point):
        self.send(X.MotionNotify, x=int(point[0]), y=int(point[1]))

    def press(self, button):
        """Never so soon after a press in the same place that the two would make a double click."""
        pointer = self.root.query_pointer()
        spot = (button, pointer.root_x, pointer.root_y)
        if spot == self.last_press[0]:
            time.sleep(max(self.last_press[1] + DOUBLE_CLICK_SECONDS - time.monotonic(), 0))
        self.last_press = (spot, time.monotonic())
        self.send(X.ButtonPress, button)

    def release(self, button):
        self.send(X.ButtonRelease, button)


@functools.cache
def connect(name):
    return Screen(name)


def current_screen():
    return connect(os.environ["DISPLAY"])
