"""Sources, outputs, samples and persisted results on a real Spark. Launches are costly, so tests are long."""
import csv
import gzip
import json
import random
import shutil
from pathlib import Path

from harness import formulas, reader, step, writer

ORDERS = ["id,region,amount,note"] + \
    [f"{i},{'NSEW'[i * i % 7 % 4]},{i % 50}.{i % 4}0,n{i}" for i in range(1, 301)]
HOSTILE = "a'; DROP ${x} `b` \"c\" -- \\ é%41"


def on_spark(riffle, *arguments, **options):
    return riffle.run("--backend", "spark", *arguments, timeout=900, **options)


def same_files(riffle, *names):
    for name in names:
        assert riffle.text(f"spark/{name}").split("\n") == riffle.text(f"local/{name}").split("\n"), name


def parts(folder):
    return sorted(Path(folder).glob("part-*"))


def rows_of_parts(folder):
    return [row for part in parts(folder) for row in csv.DictReader(part.open(newline="", encoding="utf-8"))]


def pretend_remote(riffle):
    """A profile whose master counts as another computer, and a spark-sql that runs it on this one."""
    program = riffle.write("bin/spark-sql", f'#!/bin/sh\nshift 2\nexec "{shutil.which("spark-sql")}" '
                                            '--master "local[2]" --conf spark.ui.enabled=false "$@"\n')
    program.chmod(0o755)
    riffle.environment["PATH"] = f"{program.parent}:{riffle.environment['PATH']}"
    riffle.command("spark", "far", "--master", "yarn", "--folder", f"file://{riffle.folder}/shared",
                   "--conf", "spark.sql.shuffle.partitions=4", "--conf", "spark.hadoop.my.secret=hunter2")


def write_dialects(riffle):
    """Files that are long enough for Spark to read most of each, after one that uses up detection's 10 MB."""
    draw = random.Random(1)

    def rows(make, odd=(), count=6000):
        lines = [make(i) for i in range(count)]
        for place, line in enumerate(odd):
            lines.insert(4000 + 50 * place, line)
        return lines

    def day(i):
        return f"20{10 + i % 15}", f"{1 + i % 12:02}", f"{1 + i % 28:02}"

    def plain(i):
        note = draw.choice(["x", '"a, ""b"""', "", "é €", '""', "NA", "-", "a\tb%09"])
        seen = draw.choice(["T10:00:00Z", " 10:00:00.500", "T23:59:59.000", " 01:02:03-05:00"])
        amount = draw.choice(["1.50", "-0.25", "NA", "", "-", "12"])
        return f"{i},{amount},{'-'.join(day(i))},{'-'.join(day(i))}{seen},{note}"

    header = "id,amount,day,seen,note"
    riffle.write("lake/0/bulk.csv", ["id,padding"] + [f"{i},{'x' * 100_000}" for i in range(106)])
    riffle.write("lake/k=1/odd.csv", ["Report", "", header] + rows(plain, [
        "1,007,2024-02-29,2024-01-01,  spaced  ", "", ",,,,", "2,oops", '3,-0.0,31 Jan 2024,,"two\nlines"',
        "4,1e3,,,5\" pipe", "5,1,,,,extra", header, "6,1,2023-02-30,,\ufffd"]))
    riffle.write("lake/k=2/german.csv", "\ufeff" + "\r\n".join(["id;day;amount;paid"] + rows(
        lambda i: f"{i};{'.'.join(reversed(day(i)))};{i},{i % 10}5;{'TRUE' if i % 3 else 'false'}",
        ["7;1.2.2020;1.234,5;no"], 9000)))
    riffle.write("lake/k=3/inner.csv", [header] + rows(plain, ['1,1,,,"opens\n2,2,,,looks plain\ncloses"']))
    riffle.write("lake/k=4/totals.csv",
                 ["note,amount,filler"] + [f"n{i},1,{'f' * 30}" for i in range(6000)] + ["Total,6000,"])
    riffle.write("lake/k=5 ${x}/packed.csv.gz",
                 gzip.compress("\n".join([header] + rows(plain) + [""]).encode()))
    riffle.write("lake/k=6/returns.csv", [header] + rows(plain, ["1,1,,,a\r2,2,,,b"]))
    riffle.write("lake/k=7/cut.csv", "\n".join([header] + rows(plain) + ["9,1"]))


def test_spark_reads_an_address_as_the_local_reader_reads_the_path(riffle):
    write_dialects(riffle)
    riffle.write("more.csv", ["id", "-1"])
    riffle.flow(reader(path="${at}lake/*/*", file_column="file", empty_values=["-"], on_error="reject"),
                step("select", "narrow", drop=["padding"]),
                step("formula", columns=formulas(bad="is_mismatched(amount)")), writer(path="${to}/out.csv"),
                step("select", "rejected", "in.errors", drop=["padding"]),
                writer("errors", path="${to}/errors.csv"),
                reader("gone", path="${at}gone/*.csv", ignore_missing=True), reader("more"),
                step("union", "both", ["gone", "more"]), writer("rest", path="${to}/rest.csv"),
                parameters={"at": "", "to": "local"})
    local = riffle.run()
    spark = on_spark(riffle, "--set", f"at=file://{riffle.folder}/", "--set", "to=spark")
    same_files(riffle, "out.csv", "errors.csv", "rest.csv")
    for key in ("rows_out", "rejected", "files_read", "columns"):
        assert spark.step("in")[key] == local.step("in")[key]
    remarks = spark.step("in")["remarks"].split(", ")
    assert set(remarks[:-1]) == set(local.step("in")["remarks"].split(", "))
    assert int(remarks[-1].split()[0]) < local.step("in")["rows_out"] * 0.8, "Spark read too few rows"
    assert "is missing" in spark.step("gone")["warning"]


def test_a_cluster_gets_local_rows_and_gives_back_files_parts_and_parquet(riffle):
    pretend_remote(riffle)
    at = f"file://{riffle.folder}"
    riffle.write("in.csv", ORDERS + ['301,N,oops,"  a\t""b""\n%m "', "302,,,"])
    riffle.write("names.csv", ["region,name", "N,North", "N,Nord", "S,South"])
    riffle.write("precious/.keep.txt", "mine")
    shared = [reader(), step("rename", "kept", columns={"note": HOSTILE}, persist=True),
              writer(path="${to}/out.csv"),
              step("write-json", "json", "kept", path="${to}/out.jsonl"), reader("names"),
              step("join", "join", ["kept", "names"], on=["region"]),
              writer("joined", path="${to}/joined.csv"),
              step("formula", "double", "kept", columns=formulas(twice="amount * 2"), on_error="empty"),
              writer("doubled", path="${to}/doubled.csv", decimal=",", for_excel=True)]
    riffle.flow(*shared, parameters={"to": "local"})
    local = riffle.run()
    riffle.flow(*shared, writer("parts", "kept", path=f"{at}/parts"),
                writer("odd", "kept", path=f"{at}/a $${{b}};"),
                writer("keyed", "kept", path=f"{at}/keyed", partition_by=["region"]),
                step("write-json", "lines", "kept", path=f"{at}/lines"),
                writer("over", "kept", path=f"{at}/precious"),
                step("group", "sum", "kept", columns=formulas(total="sum(amount)")), writer("failing"),
                parameters={"to": "spark"}, settings={"spark_profile": "far"})
    for status in ("ran", "cached"):
        spark = on_spark(riffle, status=1).says("keep.txt", "in.csv, line 302", "oops", "join-multiplies")
        assert spark.step("kept")["status"] == status
        assert [each["id"] for each in spark.json["outputs"] if each["status"] != "written"] == \
            ["over", "failing"]
        same_files(riffle, "out.csv", "out.jsonl", "joined.csv", "doubled.csv")
        for id in ("join", "double"):
            assert [spark.step(id).get(key) for key in ("rows_in", "rows_out", "emptied")] == \
                   [local.step(id).get(key) for key in ("rows_in", "rows_out", "emptied")]
        rows = riffle.rows("local/out.csv")
        assert rows_of_parts(riffle.folder / "parts") == rows_of_parts(riffle.folder / "a ${b};") == rows
        assert [row["id"] for row in rows_of_parts(riffle.folder / "keyed/region=S")] == \
               [row["id"] for row in rows if row["region"] == "S"]
        assert [json.loads(line) for part in parts(riffle.folder / "lines") for line in part.open()] == \
               [json.loads(line) for line in riffle.lines("local/out.jsonl")]
        assert riffle.text("precious/.keep.txt") == "mine"
        assert [path.name for path in (riffle.folder / "shared").iterdir()] == ["results"]
        assert len(list((riffle.folder / "shared/results").glob("*/0/_SUCCESS"))) == 1
        assert not list(riffle.folder.glob(".riffle*")) and "hunter2" not in spark.stdout + spark.stderr
    assert spark.step("in")["status"] == "skipped"
    assert not {"metastore_db", "derby.log", "spark-warehouse"} & \
        {path.name for path in riffle.folder.iterdir()}

    for part in (riffle.folder / "shared/results").glob("*/0/part-*"):
        part.write_bytes(part.read_bytes()[:-20])
    assert "damaged" in on_spark(riffle, "--only", "out").step("kept")["reason"]
    same_files(riffle, "out.csv")


def preview(riffle, id, *sample):
    taken = riffle.command("sample", "flow.riffle", id, *sample, timeout=900).stdout.strip()
    return riffle.command("preview", "flow.riffle", id, "--sample", taken).lines


def test_each_kind_of_sample_has_the_rows_of_a_local_one(riffle):
    riffle.chain(ORDERS + ["301,X,oops,n", "302,N,,n"],
                 step("formula", "f", columns=formulas(twice="amount * 2")))
    for sample in (["first", "--size", "1K"], ["random", "--rows", 20, "--seed", 7], ["anomaly"],
                   ["filter", "--where", "amount > 40", "--rows", 9],
                   ["stratified", "--column", "region", "--rows", 12]):
        assert preview(riffle, "f", "--kind", *sample, "--backend", "spark") == \
            preview(riffle, "f", "--kind", *sample)
    everything = preview(riffle, "in", "--kind", "first")
    clusters = preview(riffle, "in", "--kind", "cluster", "--column", "amount", "--rows", 10, "--backend",
                       "spark")
    amounts = {line.split(",")[2] for line in clusters}
    assert 8 < len(clusters) <= 11 and \
        clusters == [line for line in everything if line.split(",")[2] in amounts]


def test_parquet_is_designed_against_by_its_sample(riffle):
    cells = {
        "1.50": "1.50", "2e23": "200000000000000000000000", "0.1F": "0.1", "-1.25e-5": "-0.0000125",
        "double('NaN')": "",
        "double('-inf')": "-Infinity", "7L": "7", "true": "true", "DATE'2024-02-29'": "2024-02-29",
        "TIMESTAMP'2024-01-01 10:00:00.5+02:00'": "2024-01-01T08:00:00.5Z", "array(1)": "[1]", "' a'": " a",
        "TIMESTAMP_NTZ'2024-01-01 10:00:00'": "2024-01-01 10:00:00",
    }
    columns = ", ".join(f"{cell} AS `c {i}`" for i, cell in enumerate(cells))
    riffle.command("--master", "local[2]", "--conf", "spark.ui.enabled=false", "--conf",
                   "spark.sql.catalogImplementation=in-memory", "-e",
                   f"CREATE TABLE t USING parquet PARTITIONED BY (k) LOCATION 'file:{riffle.folder}/lake' "
                   f"AS SELECT id, {columns}, id DIV 3 AS k FROM range(6)", program="spark-sql", timeout=900)
    riffle.flow(step("read-parquet", "in", path="lake"), step("filter", "f", where="k = 1"), writer())
    riffle.command("preview", "flow.riffle", "f", status=1).says("take a sample on Spark")
    riffle.command("sample", "flow.riffle", "in", "--kind", "first", "--backend", "spark", timeout=900)
    assert list(csv.reader(riffle.command("preview", "flow.riffle", "f").lines))[1:] == \
        [[str(id), *cells.values(), "1"] for id in (3, 4, 5)]
    assert riffle.command("samples", "flow.riffle", "--json").json[0]["state"] == "valid"
    shutil.copy(next((riffle.folder / "lake/k=0").glob("part-*")), riffle.folder / "lake/k=1/more.parquet")
    assert riffle.command("samples", "flow.riffle", "--json").json[0]["state"] == "stale"
    assert len(riffle.command("preview", "flow.riffle", "f").lines) == 4
