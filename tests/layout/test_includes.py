"""The engine's folders are layers, and only the editor knows GTK."""
import re

import pytest

from harness import ROOT

LAYERS = re.findall(r"^subdir\('(\w+)'\)", (ROOT / "engine/meson.build").read_text(), re.MULTILINE)
TOOLKIT = re.compile(r"gtk|gdk|gsk|adwaita|cairo|pango|graphene")


def includes(folder):
    for path in sorted((ROOT / folder).rglob("*.[ch]")):
        for header in re.findall(r'^\s*#\s*include\s*["<](.+?)[">]', path.read_text(), re.MULTILINE):
            yield str(path.relative_to(ROOT)), header


def test_every_engine_folder_is_a_layer():
    assert sorted(LAYERS) == sorted(path.name for path in (ROOT / "engine").iterdir() if path.is_dir())


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_uses_only_those_before_it(layer):
    forbidden = {*LAYERS[LAYERS.index(layer) + 1:], "..", "app", "ui"}
    assert [(path, header) for path, header in includes(f"engine/{layer}")
            if header.split("/")[0] in forbidden] == []


@pytest.mark.parametrize("folder", ["engine", "app"])
def test_the_engine_and_the_command_use_no_toolkit(folder):
    assert [(path, header) for path, header in includes(folder) if TOOLKIT.match(header)] == []
