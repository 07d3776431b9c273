"""A scratch database of each kind, and steps that use it."""
import contextlib
import os
import sqlite3
import subprocess

import pytest
from harness import step

# build-aux/test sets it to a throwaway cluster.
POSTGRES = os.environ.get("RIFFLE_TEST_POSTGRES")


class Database:
    def reader(self, table="t", id="db", **settings):
        named = {} if "query" in settings else {"table": table}
        return step("read-database", id, [], url=self.url, **named | settings)

    def writer(self, table="copy", id="save", source=None, **settings):
        return step("write-database", id, source, url=self.url, table=table, **settings)


class Sqlite(Database):
    url = "sqlite:shop.db"

    def __init__(self, folder):
        self.path = folder / "shop.db"

    def execute(self, script):
        with contextlib.closing(sqlite3.connect(self.path)) as connection:
            connection.executescript(script)

    def rows(self, query):
        with contextlib.closing(sqlite3.connect(self.path)) as connection:
            return ["|".join("NULL" if cell is None else str(cell) for cell in row)
                    for row in connection.execute(query)]


class Postgres(Database):
    """Everything goes in a schema of its own, which starts empty."""

    def __init__(self, schema="riffle_test"):
        if not POSTGRES:
            pytest.skip("RIFFLE_TEST_POSTGRES is not set")
        self.url = POSTGRES + ("&" if "?" in POSTGRES else "?") + f"options=-csearch_path%3D{schema}"
        self.execute(f"drop schema if exists {schema} cascade; create schema {schema}")

    def execute(self, script):
        finished = subprocess.run(["psql", "-XqAt", "-Pnull=NULL", self.url, "-c", script], text=True,
                                  capture_output=True)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout

    def rows(self, query):
        return self.execute(query).splitlines()
