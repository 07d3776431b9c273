"""A made-up language, which is English with each message in ⟦brackets⟧."""

import os
import re
import subprocess

from harness import ROOT
from installation import install

HEADER = ('msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n'
          'Plural-Forms: nplurals=2; plural=n != 1;\\n"\n\n')


def bracketed(text):
    return re.sub(r"^((?:\\n)*)(.*?)((?:\\n)*)$", r"\1⟦\2⟧\3", text)


def translate(template):
    entries = []
    for entry in template.replace('"\n"', "").split("\n\n")[1:]:
        sources = re.findall(r'^msgid(?:_plural)? "(.*)"$', entry, re.MULTILINE)
        entries.append(re.sub(r'^(msgstr(?:\[(\d)\])?) ""$',
                              lambda slot: f'{slot[1]} "{bracketed(sources[int(slot[2] or 0)])}"', entry,
                              flags=re.MULTILINE))
    return HEADER + "\n\n".join(entries)


def install_translated(folder):
    """Returns the installed program, and the variables that make it speak that language."""
    prefix = install(folder)
    subprocess.run([ROOT / "po/make-template.py", folder / "riffle.pot"], check=True)
    catalogue = prefix / "share/locale/qq/LC_MESSAGES/riffle.mo"
    catalogue.parent.mkdir(parents=True)
    subprocess.run(["msgfmt", "--check-format", "--output-file", catalogue, "-"], check=True,
                   encoding="utf-8", input=translate((folder / "riffle.pot").read_text(encoding="utf-8")))
    # gettext translates nothing in the C locale, so that goes under another name.
    os.symlink("/usr/lib/locale/C.utf8", folder / "qq_QQ.UTF-8")
    return prefix / "bin/riffle", {"LOCPATH": str(folder), "LC_ALL": "qq_QQ.UTF-8", "LANGUAGE": "qq"}
