"""`riffle sql --dialect spark`: all the queries are run by one spark-sql."""
import json
import os
import subprocess

import pytest
from cases import CASES, TABLES, port_name
from comparing import SPARK_SETTINGS, assert_like_an_export, chosen_cases, parse, write_flow
from harness import Riffle

SQL_TYPES = {"text": "STRING", "number": "DECIMAL(10, 2)", "boolean": "BOOLEAN", "date": "DATE",
             "datetime": "TIMESTAMP_NTZ"}
SETTINGS = [*SPARK_SETTINGS, "spark.ui.enabled=false", "spark.sql.catalogImplementation=in-memory",
            "spark.hadoop.hive.cli.errors.ignore=true"]


def create_view(riffle, name):
    columns = riffle.command("show", f"{name}.csv", "--json").json["columns"]

    def literal(cell, column):
        text = f"CAST(X'{cell.encode().hex()}' AS STRING)" if cell else "NULL"
        whole = column["name"] in ("id", "m")
        return f"CAST({text} AS {'INT' if whole else SQL_TYPES[column['type']]})"
    rows = ", ".join(f"({', '.join(map(literal, row, columns))})"
                     for row in parse("\n".join(TABLES[name]))[1:])
    names = ", ".join(f"`{column['name']}`" for column in columns)
    return f"CREATE TEMPORARY VIEW {name} AS SELECT * FROM VALUES {rows} AS given ({names});\n"


@pytest.fixture(scope="module")
def answers(tmp_path_factory, request):
    """Each port's query, and the rows that it gave."""
    riffle = Riffle(tmp_path_factory.mktemp("export"))
    write_flow(riffle, CASES)
    riffle.run()
    script = "".join(create_view(riffle, name) for name in TABLES)
    queries = {}
    for name in (port_name(case, port) for case in chosen_cases(request) for port in case.ports):
        queries[name] = riffle.command("sql", "flow.riffle", name, "--dialect", "spark").stdout
        # As a value, the query is out of reach of the way in which spark-sql cuts its input into statements.
        whole = (f"SELECT concat('{name} ', to_json(struct(*), "
                 f"map('ignoreNullFields', 'false', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.S'))) "
                 f"FROM (\n{queries[name]})")
        script += f"EXECUTE IMMEDIATE CAST(X'{whole.encode().hex()}' AS STRING);\n"
    finished = subprocess.run(
        ["spark-sql", "--master", "local[1]", *(word for each in SETTINGS for word in ("--conf", each)),
         "-f", riffle.write("queries.sql", script)],
        cwd=riffle.folder, env=os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "TZ": "UTC", "LC_ALL": "C.UTF-8"},
        capture_output=True, text=True)
    riffle.write("spark.log", finished.stderr)
    assert finished.returncode == 0, finished.stderr[-3000:]
    rows = {name: [] for name in queries}
    for name, _, row in (line.partition(" ") for line in finished.stdout.split("\n")):
        if name in rows:
            rows[name].append(json.loads(row, parse_float=str, parse_int=str))
    return riffle, queries, rows


def written(cell):
    if isinstance(cell, bool):
        return str(cell).lower()
    return cell.removesuffix(".0") if cell and ":" in cell else cell or ""


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_the_query_gives_the_rows_of_a_run(answers, case):
    riffle, queries, rows = answers
    for port in case.ports:
        name = port_name(case, port)
        local = parse(riffle.text(f"out/{name}.csv"))
        found = [list(rows[name][0]) if rows[name] else local[0]]
        found += [[written(cell) for cell in row.values()] for row in rows[name]]
        ordered = queries[name].endswith("ORDER BY _row\n")
        assert_like_an_export(found, local, port, ordered, digits=6 if case.rough else 10)
