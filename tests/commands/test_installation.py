"""What `meson install` gives: the examples, the desktop's files, the manual page and completion."""
import configparser
import os
import re
import shlex
import shutil
import subprocess
from xml.etree import ElementTree

import pytest

from harness import ROOT, reader, step, writer
from installation import install

ID = "org.riffle.Riffle"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed here")
    yield install(folder)
    shutil.rmtree(folder)


def output(*command, **options):
    finished = subprocess.run(command, capture_output=True, text=True, **options)
    assert (finished.returncode, finished.stderr) == (0, ""), finished.stdout
    return finished.stdout


@pytest.fixture(scope="module")
def commands(prefix):
    """Each command's options, as its help lists them."""
    program = prefix / "bin/riffle"
    names = re.findall(r"^  ([a-z]+) ", output(program, "--help").split("Commands:")[1], re.MULTILINE)
    assert {"run", "show", "inspect"} <= set(names)
    return {name: set(re.findall(r"^  (--[a-z-]+)", output(program, name, "--help"), re.MULTILINE))
            for name in names}


@pytest.mark.parametrize("name, written, start", [
    ("sales", "sales-by-region.csv", b"region,category,orders,revenue\n"),
    ("contacts", "contacts.csv", b"last_name,first_name,email,city,joined,newsletter\nIvanov,Rosa,"),
    ("budget", "money-left.xlsx", b"PK"),
])
def test_an_installed_example_runs_and_is_sound(prefix, tmp_path, name, written, start):
    folder = shutil.copytree(prefix / "share/riffle/examples", tmp_path / "examples")
    for command in (["run"], ["inspect", "--fail-on", "minor"]):
        subprocess.run([prefix / "bin/riffle", *command, f"{name}.riffle", "--workspace", "../workspace"],
                       cwd=folder, check=True)
    assert (folder / "output" / written).read_bytes().startswith(start)


def test_the_desktop_entry_is_valid_and_names_what_is_installed(prefix):
    path = prefix / f"share/applications/{ID}.desktop"
    assert output("desktop-file-validate", "--no-hints", path) == ""
    entry = configparser.ConfigParser(interpolation=None)
    entry.read(path)
    program = shlex.split(entry["Desktop Entry"]["Exec"])[0]
    assert os.path.isabs(program) and str(prefix / "bin/riffle-editor").endswith(program)
    icon = entry["Desktop Entry"]["Icon"]
    for picture in (f"scalable/apps/{icon}.svg", f"symbolic/apps/{icon}-symbolic.svg"):
        assert ElementTree.parse(prefix / "share/icons/hicolor" / picture).getroot().tag.endswith("svg")


def test_the_appstream_file_is_valid(prefix):
    path = prefix / f"share/metainfo/{ID}.metainfo.xml"
    report = subprocess.run(["appstreamcli", "validate", "--no-net", path], capture_output=True, text=True,
                            env=dict(os.environ, LC_ALL="C.UTF-8")).stdout
    assert "Validation" in report
    # The project has no web site to name.
    assert set(re.findall(r"^[EW]: \S+ (\S+)", report, re.MULTILINE)) <= {"url-homepage-missing"}, report


def test_a_flow_has_its_own_type_and_opens_in_the_editor(prefix, tmp_path):
    share = tmp_path / "share"
    for part in ("mime", "applications"):
        shutil.copytree(prefix / "share" / part, share / part)
    environment = dict(os.environ, XDG_DATA_HOME=str(share), XDG_DATA_DIRS=str(share), GIO_USE_VFS="local")
    output("update-mime-database", share / "mime", env=environment)
    output("update-desktop-database", share / "applications")
    told = output("gio", "info", "-a", "standard::content-type", ROOT / "data/sales.riffle", env=environment)
    kind = told.split()[-1]
    assert kind == "application/x-riffle-flow"
    assert f"{kind}={ID}.desktop;" in (share / "applications/mimeinfo.cache").read_text()


def test_the_manual_page_has_every_command_and_option(prefix, commands):
    page = output("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rHY=0", prefix / "share/man/man1/riffle.1")
    sections = dict(re.findall(r"^   riffle (\w+)(.*?)(?=^ {0,3}\S)", page, re.MULTILINE | re.DOTALL))
    assert {name: set(re.findall(r"^ {7}(--[a-z-]+)", text, re.MULTILINE)) >= commands[name]
            for name, text in sections.items()} == dict.fromkeys(commands, True)
    assert (prefix / "share/man/man1/riffle-editor.1").is_file()


def complete(prefix, folder, line):
    """What bash offers at the end of `line`, which it splits at spaces and around equals signs."""
    words = re.findall(r"(?:\\.|[^ =])+|=", line) + [""] * line.endswith(" ")
    script = """. /usr/share/bash-completion/bash_completion; . "$1"; COMP_LINE=$2; shift 2
                COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_POINT=${#COMP_LINE}
                compopt() { :; }
                _riffle riffle; printf '%s\\n' "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/riffle"
    offered = output("bash", "-c", script, "bash", completion, line, *words, cwd=folder,
                     env=dict(os.environ, PATH=f"{prefix}/bin:{os.environ['PATH']}"))
    return set(offered.splitlines()) - {""}


def test_bash_completes_every_command_and_option(prefix, commands, tmp_path):
    assert complete(prefix, tmp_path, "riffle ") == set(commands)
    for name, options in commands.items():
        assert complete(prefix, tmp_path, f"riffle {name} --") == options | {"--help"}


@pytest.mark.parametrize("line, offered", [
    ("riffle run m", {"my flow.riffle"}),
    ("riffle show m", {"my flow.riffle", "my.csv"}),
    (r"riffle run my\ flow.riffle --only ", {"out"}),
    (r"riffle run --workers 2 my\ flow.riffle --only=o", {"out"}),
    (r"riffle preview my\ flow.riffle k", {"kept", "kept.rest"}),
    ("riffle preview missing.riffle ", set()),
    ("riffle sample a b --kind ", {"first", "random", "filter", "anomaly", "stratified", "cluster"}),
    ("riffle schedule --every w", {"week", "weekday"}),
    ("riffle inspect --fail-on m", {"minor", "major"}),
    ("riffle sql a b --dialect ", {"sqlite", "postgresql", "spark"}),
    ("riffle run a --backend ", {"local", "spark"}),
    ("riffle reference ", {"steps", "functions", "rules"}),
    ("riffle config keep", {"keep_reports"}),
])
def test_bash_completes_values(prefix, riffle, tmp_path, line, offered):
    riffle.write("my.csv", ["a"])
    riffle.flow(reader("my"), step("filter", "kept", where="true"), writer(), file="my flow.riffle")
    assert complete(prefix, tmp_path, line) == offered
