#!/usr/bin/env python3
"""Usage: po/make-template.py FILE.pot

Writes the template for translators. xgettext reads the editor and the desktop files. The engine marks
nothing, since it never translates (see ui/model/translation.h): its text is each literal that reads as words.
"""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

STRING = r'"(?:[^"\\\n]|\\.)*"'
LITERAL = rf"{STRING}(?:\s*(?:{STRING}|G_G[A-Z0-9]+_FORMAT))*"
TOKEN = re.compile(rf"/\*.*?\*/|^#include[^\n]*|'(?:[^'\\]|\\.)+'|(?P<literal>{LITERAL})",
                   re.DOTALL | re.MULTILINE)
CONVERSION = re.compile(r"%[-0-9.*]*(?:ll?|z)?[a-zA-Z]")

SHOWN = re.compile(r"\.(?:label|empty_label|help|keywords|why|suggestion) =\s*$")
NOT_SHOWN = re.compile(r"(?:\.(?:when|fallback|initial) =|g_(?:error|warning|critical)\()\s*$")
SENTENCE = re.compile(r"[a-z]+ [a-z]+ [a-z]+,? [a-z]+")
WORDS = re.compile(r"^[A-Z][a-z-]+ ?$|[A-Za-z][,:.]? [A-Za-z“%(]|(?:%\w+|”|^\d*),? [a-z]{2}|^[a-z]+ $")
# Text for programs: SQL, formulas, JSON, markup, and the settings of other programs.
CODE = re.compile(r"^[^a-z]*$|\b[A-Z]{2,} (?:[A-Z]{2,}\b|%)"
                  r"|\b(?:SELECT|SAVEPOINT|RELEASE|ON|NULL|NOT|AS|IN|USING|END)\b|[{}<>$]|\w[(=]")

ERRNO = re.compile(rf"rf_fail_errno\([^,()]+,\s*({STRING})")
PAIR = re.compile(r'(?="([a-z][a-z ,\']*)"\s*[,:]\s*"([a-z][a-z ,\']*)")')


def joined(literal: str) -> str:
    """With its escapes as they are. The editor takes any conversion for the text that it gave."""
    pieces = re.findall(rf"{STRING}|G_\w+", literal)
    return "".join(piece[1:-1] if piece[0] == '"' else "d" for piece in pieces)


def in_context(text: str) -> str:
    """A piece that is added to a message becomes a format that holds that message."""
    before = "%s" if re.match(r"[,;:.]? ", text) else ""
    after = "%s" if text.endswith(" ") else ""
    return before + text + after


def is_shown(before: str, text: str) -> bool:
    if not text or NOT_SHOWN.search(before):
        return False
    bare = CONVERSION.sub("%", text)
    return bool(SHOWN.search(before) or SENTENCE.search(text) or WORDS.search(text) and not CODE.search(bare))


def errno_calls(source: str) -> Iterator[tuple[int, str]]:
    for match in ERRNO.finditer(source):
        yield match.start(), f'N_("Could not {match[1][1:-1]} %s: %s")'


def engine_calls(source: str) -> Iterator[tuple[int, str]]:
    """Positions, and the calls that mark the text there for xgettext."""
    for match in TOKEN.finditer(source):
        text = joined(match["literal"] or "")
        if is_shown(source[max(match.start() - 40, 0):match.start()], text):
            yield match.start(), f'N_("{in_context(text)}")'
    yield from errno_calls(source)
    # A noun beside its plural follows a number.
    for match in PAIR.finditer(source):
        one, many = (words.replace(",", "").split() for words in match.groups())
        if any(plural in (word + "s", word + "es") for word, plural in zip(one, many)):
            yield match.start(), f'ngettext("%s {match[1]}", "%s {match[2]}", 0)'


def mark_engine() -> str:
    """C that has just those calls, each under the name and line of its text."""
    lines = []
    for folder, calls in ("engine", engine_calls), ("ui", errno_calls):
        for path in sorted(ROOT.glob(f"{folder}/**/*.[ch]")):
            source = path.read_text(encoding="utf-8")
            for position, call in calls(source):
                line = source.count("\n", 0, position) + 1
                lines += [f'#line {line} "{path.relative_to(ROOT)}"', call]
    return "\n".join(lines) + "\n"


def main(template: str) -> None:
    patterns = ["ui/**/*.[ch]", "resources/ui/*.ui", "resources/desktop/*"]
    marked = [str(path.relative_to(ROOT)) for pattern in patterns for path in sorted(ROOT.glob(pattern))]
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".c") as engine:
        engine.write(mark_engine())
        engine.flush()
        subprocess.run(["xgettext", "--from-code=UTF-8", "--package-name=riffle",
                        "--add-comments=Translators", "--keyword=_", "--keyword=N_", "--keyword=C_:1c,2",
                        "--keyword=NC_:1c,2", "--keyword=g_dngettext:2,3",
                        f"--output={Path(template).resolve()}", *marked, engine.name], cwd=ROOT, check=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
