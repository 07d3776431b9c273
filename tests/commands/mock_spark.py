"""Stands in for spark-sql. It holds the dialogue and moves the files, but computes nothing: every query is
over the rows that it was last handed, so it serves flows that pass a table of text on unchanged.

A mode makes it "hang", "fail" or "lose" a row when it is to write, or "crash" at its start.
"""
import json
import os
import re
import shutil
import sys
import time
from pathlib import Path

QUESTION = re.compile(r"'(\d+)', CAST\(n AS STRING\), hex\(message\)\) FROM \((SELECT count\S+ AS n, '')?")
PLACES = ["city,note", "Oslo,\" a\tb \"", "Rome,100%", "Lima,"]


class MockSpark:
    """Puts the mock on the PATH of `environment`, and tells what it was asked."""

    def __init__(self, folder, environment):
        self.folder = folder
        folder.mkdir()
        program = folder / "spark-sql"
        program.write_text(f'#!/bin/sh\nexec "{sys.executable}" -B "{__file__}" "{folder}" "$@"\n')
        program.chmod(0o755)
        environment["PATH"] = f"{folder}:{environment['PATH']}"

    def set_mode(self, mode):
        (self.folder / "mode").write_text(mode)

    @property
    def launches(self):
        """Each has `arguments`, `pid`, `folder`, `secrets` and `statements`."""
        return [json.loads(path.read_text()) for path in sorted(self.folder.glob("launch-*.json"))]

    def is_hanging(self):
        return (self.folder / "hanging").exists()

    def is_running(self):
        return any(Path(f"/proc/{launch['pid']}/cwd").exists() for launch in self.launches)


def path_without_spark():
    folders = os.environ["PATH"].split(":")
    return ":".join(folder for folder in folders if not Path(folder, "spark-sql").exists())


def local_path(address):
    return Path(re.sub("^file:(//)?", "", address))


def move_files(command, *operands):
    paths = [local_path(operand) for operand in operands if not operand.startswith("-")]
    if command == "-mkdir":
        paths[0].mkdir(parents=True)
    elif command == "-moveFromLocal":
        shutil.move(*paths)
    elif command == "-get":
        shutil.copytree(*paths)
    elif command == "-rm":
        shutil.rmtree(paths[0], ignore_errors=True)


class Session:
    def __init__(self, home):
        self.home = home
        self.mode = (home / "mode").read_text() if (home / "mode").exists() else ""
        self.rows = []
        secrets = Path("secrets.properties")
        self.launch = {"arguments": sys.argv[2:], "pid": os.getpid(), "folder": os.getcwd(), "statements": [],
                       "secrets": secrets.read_text() if secrets.exists() else ""}
        self.log = home / f"launch-{time.time_ns()}.json"
        self.save()

    def save(self):
        self.log.with_suffix(".new").write_text(json.dumps(self.launch))
        self.log.with_suffix(".new").replace(self.log)

    def write(self, folder):
        if self.mode == "hang":
            print("\r[Stage 1:==>   (3 + 2) / 8]", end="", file=sys.stderr, flush=True)
            (self.home / "hanging").touch()
            time.sleep(600)
        if self.mode == "fail":
            secrets = self.launch["secrets"].strip()
            raise OSError(f"[MOCK_FAILURE] No room with {secrets}. SQLSTATE: 58030\n\tat a.B(B.java:1)")
        folder.mkdir(parents=True)
        rows = self.rows[1:] if self.mode == "lose" else self.rows
        for number, part in enumerate((rows[:1], rows[1:])):
            (folder / f"part-{99999 + number}-x.txt").write_bytes(b"".join(row.split(b"\t", 2)[2]
                                                                           for row in part))

    def answer(self, query):
        questions = QUESTION.findall(query)
        counts = [f"{number} {len(self.rows) if counts_rows else 0} " for number, counts_rows in questions]
        return counts or [f"{len(self.rows)} 1"]

    def execute(self, statement):
        path = re.search(r"\(path '([^']*)'", statement)
        if statement.startswith("dfs "):
            move_files(*statement.split()[1:])
        elif statement.startswith("SET "):
            print(statement[4:].replace("=", "\t", 1))
        elif statement.startswith("SELECT "):
            print("".join(f"riffle:{row}\n" for row in self.answer(statement)), end="")
        elif statement.startswith("INSERT "):
            self.write(local_path(path[1]))
        elif path:
            self.rows = local_path(path[1]).open("rb").readlines()

    def serve(self):
        if self.mode == "crash":
            sys.exit("WARNING: x\nException in thread \"main\" No route to the master\n\tat a.B(B.java:1)")
        print("spark-sql (default)> ", end="", flush=True)
        for line in sys.stdin:
            print(line, end="")
            statements = [each[:-1] for each in Path(line.split()[1].rstrip(";")).read_text().splitlines()]
            self.launch["statements"] += statements
            self.save()
            try:
                for statement in statements:
                    self.execute(statement)
            except OSError as error:
                print(error, file=sys.stderr, flush=True)
            print("spark-sql (default)> ", end="", flush=True)


if __name__ == "__main__":
    Session(Path(sys.argv[1])).serve()
