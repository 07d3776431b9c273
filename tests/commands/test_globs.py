import os
import resource

import pytest
from harness import PROGRAM, formulas, reader, step, writer


def read(riffle, files, *steps, path="in/*.csv", **settings):
    for name, table in files.items():
        riffle.write(name, table)
    riffle.flow(reader(path=path, **settings), *steps, writer())
    return riffle.run().step("in")


def test_files_are_united_by_name_each_in_its_dialect(riffle):
    files = {"in/b.csv": ["Price;Qty;note", "6,5;3;late"], "in/a.csv": ["qty,price", "2,50"]}
    assert read(riffle, files, file_column="file")["files_read"] == 2
    assert riffle.lines() == ["qty,price,note,file", "2,50,,a.csv", "3,6.5,late,b.csv"]


def test_a_column_that_becomes_text_keeps_what_each_file_has(riffle):
    read(riffle, {"in/1.csv": ["k,v", "a,TRUE", "b,NA"], "in/2.csv": ["k,v", "c,NA"],
                  "in/3.csv": ["k,v", "d,x"]})
    assert riffle.lines() == ["k,v", "a,TRUE", "b,NA", "c,NA", "d,x"]


def test_an_untyped_column_takes_the_type_of_the_others(riffle):
    read(riffle, {"in/1.csv": ["k,v", "a,NA"], "in/2.csv": ["k,v", "b,10", "c,9"]}, step("sort", by=["v"]))
    assert riffle.lines() == ["k,v", "c,9", "b,10", "a,"]


def test_types_need_be_in_one_file_only(riffle):
    files = {"in/m=01/1.csv": ["k", "a"], "in/m=02/2.csv": ["k,v", "b,007"]}
    read(riffle, files, path="in/*/*.csv", types={"v": "number", "m": "number"})
    assert riffle.lines() == ["k,v,m", "a,,1", "b,7,2"]
    riffle.flow(reader(path="in/*/*.csv", types={"w": "number"}), writer())
    riffle.run_fails("types", "“w”")


def test_folders_are_typed_decoded_and_pruned(riffle):
    files = {f"in/year={year}/city={city}/part.csv": ["v", value] for year, city, value in [
        (9, "S%C3%A3o%20Paulo", 1), (10, "100%", 2), (10, "", 3), (11, "__HIVE_DEFAULT_PARTITION__", 4)]}
    assert read(riffle, files, step("filter", where="year < 11"), path="in/*/*/*.csv")["files_read"] == 3
    assert riffle.lines() == ["v,year,city", "3,10,", "2,10,100%", "1,9,São Paulo"]
    assert read(riffle, {}, step("filter", where="city is null and v > 3"),
                path="in/*/*/*.csv")["files_read"] == 2
    assert riffle.lines() == ["v,year,city", "4,11,"]
    assert read(riffle, {}, step("filter", where="f = 'none'"), path="in/*/*/*.csv",
                file_column="f")["files_read"] == 0
    assert riffle.lines() == ["v,year,city,f"]


def test_a_file_keeps_its_own_values_for_a_folder_key(riffle):
    files = {"in/k=1/a.csv": ["k,v", "2,x"], "in/k=2/a.csv": ["v", "y"], "in/k=3/a.csv": ["v", "z"]}
    assert read(riffle, files, step("filter", where="k = 2"), path="in/*/*.csv")["files_read"] == 2
    assert riffle.lines() == ["k,v", "2,x", "2,y"]


def test_folders_above_the_flow_are_no_columns(riffle):
    riffle.write("run=1/in.csv", ["v", "1"])
    riffle.flow(reader(), writer(), file="run=1/flow.riffle")
    riffle.command("run", "run=1/flow.riffle")
    assert riffle.lines("run=1/out.csv") == ["v", "1"]


def test_errors_tell_files_of_one_name_apart(riffle):
    riffle.write("in/k=1/part.csv", ["v", "1"])
    riffle.write("in/k=2/part.csv", ["v", "1", "0"])
    riffle.flow(reader(path="in/*/*.csv"), step("formula", columns=formulas(q="1 / v")), writer())
    riffle.run_fails("k=2/part.csv, line 3")
    riffle.flow(reader(path="in/*.tsv"), writer())
    riffle.run_fails("No file matches")
    riffle.flow(reader(path="in/*/*.csv", file_column="v"), writer())
    riffle.run_fails("file_column", "already")


def test_many_files_take_few_descriptors(riffle):
    for n in range(600):
        riffle.write(f"in/{n:03}.csv", ["n", *[n] * (100_000 if n == 300 else 1)])
    riffle.flow(reader(path="in/*.csv"), writer())
    riffle.run("--workers", 4, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)))
    assert riffle.lines() == ["n", *map(str, [*range(300), *[300] * 100_000, *range(301, 600)])]


def test_files_with_one_header_keep_their_own_quotes_and_spellings(riffle):
    top = ["Sales by shop", "", "shop;qty;price"]
    files = {"in/1.csv": [*top, "a;1;2.5", "b;2;3.25"], "in/2.csv": [*top, "'c;d';3;4", "'e';4;5"],
             "in/3.csv": [*top, "f;5;1.234,5", "g;6;0,5"], "in/4.csv": top}
    read(riffle, files)
    assert riffle.lines() == ["shop,qty,price", "a,1,2.5", "b,2,3.25", "c;d,3,4", "e,4,5", "f,5,1234.5",
                              "g,6,0.5"]


@pytest.mark.parametrize("pattern", ["M?nchen.csv", "M[äöü]nchen.csv"])
def test_a_wildcard_is_a_character_in_every_locale(riffle, pattern):
    riffle.write("München.csv", ["n", "1"])
    riffle.flow(reader(path=pattern), writer())
    riffle.run(environment={"LC_ALL": "C"})
    assert riffle.lines() == ["n", "1"]


@pytest.mark.parametrize("pattern", ["parts/*/*.csv", "parts/*/part.csv", "parts/*/*/part.csv",
                                     "parts/b/*.csv"])
def test_a_folder_that_cannot_be_read_is_not_passed_over(riffle, pattern):
    for name in ("a", "b", "a/deeper", "b/deeper"):
        riffle.write(f"parts/{name}/part.csv", ["n", "1"])
    riffle.flow(reader(path=pattern, ignore_missing=True), writer())
    (riffle.folder / "parts/b").chmod(0)
    # Root obeys permissions once it has given up the rights not to.
    humbled = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []
    outcome = riffle.command(*humbled, PROGRAM, "run", "flow.riffle", program="env", status=None)
    (riffle.folder / "parts/b").chmod(0o700)
    assert outcome.says("Permission denied").status == 1
