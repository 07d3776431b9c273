"""What is far past a limit is refused by name, before it takes much memory or time."""
import gzip
import io
import resource
import zipfile

import pytest

from databases import Sqlite
from harness import PROGRAM, formulas, reader, step, writer
from workbooks import Raw, sheet, workbook

MB = 1 << 20
MOST_MEMORY = 400 * MB
# Dozens of times what any case takes.
MOST_PROCESSOR_SECONDS = 60
ONE_ROW = step("table", "in", csv="a\n1\n")
CASES = {}


def case(*words):
    def add(function):
        CASES[function.__name__] = function, words
        return function
    return add


def endless(riffle, name, start, piece):
    """A small file that unpacks to `start`, and then 2 GB of `piece`."""
    riffle.write(name, gzip.compress(start) + gzip.compress(piece * (MB // len(piece))) * 2000)
    return [step("read-json" if "json" in name else "read-csv", "in", path=name)]


def names(count, stem="c"):
    return [f"{stem}{number}" for number in range(count)]


def wide(riffle, stem, count=60_000):
    riffle.write(f"{stem}.csv", [",".join(names(count, stem))])
    return reader(stem, header=True)


def stuffed(riffle, contents, piece, megabytes):
    """A workbook that has so much of `piece` in place of STUFFING."""
    with zipfile.ZipFile(io.BytesIO(contents)) as small, \
            zipfile.ZipFile(riffle.folder / "in.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as large:
        for name in small.namelist():
            before, found, after = small.read(name).partition(b"STUFFING")
            with large.open(name, "w") as part:
                part.writelines([before, *[piece * (MB // len(piece))] * (megabytes if found else 0), after])
    return [step("read-excel", path="in.xlsx")]


def formula(text):
    return [ONE_ROW, step("formula", columns=formulas(b=text))]


@case("64 MB")
def csv_row(riffle):
    return endless(riffle, "in.csv.gz", b"a,b\n1,2\n", b"x")


@case("64 MB")
def csv_row_in_quotes(riffle):
    return endless(riffle, "in.csv.gz", b'a,b\n1,"', b"x,y\n")


@case("64 MB")
def csv_row_of_delimiters(riffle):
    return endless(riffle, "in.csv.gz", b"a,b\n1,2\n3,", b",")


@case("64 MB")
def csv_row_past_detection(riffle):
    return endless(riffle, "in.csv.gz", b"a,b\n" + (b"1," + b"y" * 1000 + b"\n") * 12_000, b"x,")


@case("250,000")
def csv_blank_lines(riffle):
    return endless(riffle, "in.csv.gz", b"", b"\n")


@case("skip_rows", "64 MB")
def csv_skipped_lines(riffle):
    return [endless(riffle, "in.csv.gz", b"", b"x" * 999 + b"\n")[0] | {"skip_rows": 1_000_000}]


@case("limit")
def csv_header(riffle):
    return endless(riffle, "in.csv.gz", b"", b"x,")


@case("64 MB")
def json_text(riffle):
    return endless(riffle, "in.json.gz", b'[{"a": "', b"x")


@case("64 MB")
def json_object(riffle):
    return endless(riffle, "in.json.gz", b"{", b'"a":1,')


@case("64 MB")
def workbook_cell(riffle):
    return stuffed(riffle, workbook(sheet(["a"], ["STUFFING"])), b"x", 70)


@case("64 MB")
def workbook_shared_text(riffle):
    return stuffed(riffle, workbook(sheet(["a"], [Raw(' t="s"><v>0</v>')]), ["<t>STUFFING</t>"]), b"x", 300)


@case("64 MB")
def script_row(riffle):
    return [ONE_ROW, step("script", command=["cat", "/dev/zero"])]


@case("64 MB")
def database_row(riffle):
    database = Sqlite(riffle.folder)
    database.execute("create table t (a)")
    return [database.reader(query="select printf('%.*c', 70000000, 'x') as a")]


@case("64 MB")
def sql_row(riffle):
    return [ONE_ROW, step("sql", query="select zeroblob(900000000) as a")]


@case("64 MB")
def formula_text(riffle):
    return formula("replace(lpad(a, 1000000, 'x'), 'x', lpad(a, 1000000, 'y'))")


@case("64 MB")
def joined_texts(riffle):
    riffle.write("in.csv", ["a", *range(20_000)])
    return [reader(), step("group", columns=formulas(b=f"string_agg(a, '{'x' * 100_000}')"))]


@case("100,000")
def csv_columns(riffle):
    riffle.write("in.csv", ["x," * 20_000_000])
    return [reader()]


@case("100,000")
def glob_columns(riffle):
    wide(riffle, "a")
    wide(riffle, "b")
    return [reader(path="?.csv", header=True)]


@case("100,000")
def json_columns(riffle):
    riffle.write("in.jsonl", [f'{{"{name}":1}}' for name in names(500_000)])
    return [step("read-json", path="in.jsonl")]


@case("100,000")
def script_columns(riffle):
    return [ONE_ROW, step("script", python="print('a' + ',' * 60_000_000)")]


@case("100,000")
def pivot_columns(riffle):
    riffle.write("in.csv", ["a", *range(500_000)])
    return [reader(), step("pivot", names="a", expr="count(*)")]


@case("100,000")
def join_columns(riffle):
    return [wide(riffle, "a"), wide(riffle, "b"), step("join", source=["a", "b"], kind="cross")]


@case("100,000")
def union_columns(riffle):
    return [wide(riffle, "a"), wide(riffle, "b"), step("union", source=["a", "b"])]


@case("100,000")
def split_columns(riffle):
    return [ONE_ROW, step("split", column="a", separator=" ", into=names(100_001))]


@case("100,000")
def formula_columns(riffle):
    return [wide(riffle, "in", 100_000), step("formula", columns=formulas(more="1"))]


@case("256 MB", "line 2")
def formulas_of_one_row(riffle):
    return [ONE_ROW, step("formula", columns=formulas(**dict.fromkeys(names(100), "lpad(a, 10000000)")))]


@case("256 MB", "line 2")
def condition_of_one_row(riffle):
    return [ONE_ROW, step("filter", where=f"least({', '.join(['lpad(a, 10000000)'] * 100)}) <> ''")]


@case("200")
def nested_parentheses(riffle):
    return formula("(" * MB)


@case("200")
def nested_calls(riffle):
    return formula("abs(" * MB)


@case("200")
def nested_signs(riffle):
    return formula("- " * MB + "1")


@case("200")
def nested_negations(riffle):
    return formula("not " * MB + "true")


@case("200")
def nested_cases(riffle):
    return formula("case when " * MB)


@case("200")
def nested_json(riffle):
    return endless(riffle, "in.json.gz", b'{"a":', b"[")


@case("limit of 32")
def nested_subflows(riffle):
    for level in range(40):
        riffle.flow(step("input"), step("subflow", path=f"{level + 1}.riffle"), step("output"),
                    file=f"{level}.riffle")
    return [ONE_ROW, step("subflow", path="0.riffle")]


@case("10,000")
def steps_of_subflows(riffle):
    riffle.flow(step("input"), step("output"), file="30.riffle")
    for level in range(30):
        inner = step("subflow", path=f"{level + 1}.riffle")
        riffle.flow(step("input"), inner, inner, step("output"), file=f"{level}.riffle")
    return [ONE_ROW, step("subflow", path="0.riffle")]


@case("200 times")
def workbook_bomb(riffle):
    steps = stuffed(riffle, workbook(sheet(["a"])), b"x", 0)
    with zipfile.ZipFile(riffle.folder / "in.xlsx", "a") as archive:
        archive.writestr("large", "")
        archive.getinfo("large").file_size = 2000 * MB
    return steps


def cap():
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_PROCESSOR_SECONDS,) * 2)
    resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY,) * 2)


@pytest.fixture(scope="module")
def capped():
    """ASan maps terabytes, and is many times slower."""
    return {} if b"__asan_init" in PROGRAM.read_bytes() else {"preexec_fn": cap}


@pytest.mark.parametrize("name", CASES)
def test_data_past_a_limit(riffle, capped, name):
    make, words = CASES[name]
    riffle.flow(*make(riffle), writer())
    riffle.run_fails(*words, arguments=["--workers", 2, "--memory", "100M"], **capped)


@pytest.mark.parametrize("steps", [
    [step("formula", columns=formulas(s="rpad(s, 1000000)")), step("formula", columns=formulas(s="trim(s)"))],
    [step("formula", columns=formulas(s="left(s || lpad('x', 1000000), length(s))"))],
    [step("filter", where="upper(if(s <> '', lpad('x', 1000000), s)) <> ''")],
    [step("filter", where="replace(s, 'x', lpad('x', 1000000)) <> ''")],
    [step("group", by=["s"], columns=formulas(n="max(length(lpad(s, 1000000)))")),
     step("filter", where="n = 1000000"), step("select", keep=["s"])],
], ids=["pad", "concatenation", "constant", "replace", "group"])
def test_formulas_that_make_a_megabyte_of_each_row(riffle, capped, steps):
    table = ["s", *names(450, "x")]
    riffle.chain(table, *steps)
    riffle.command("run", "flow.riffle", "--workers", 2, "--memory", "100M", **capped)
    assert riffle.lines() == table


PADDED = "rpad(s, 1000000)"
TRIMMED = [step("formula", columns=formulas(s="trim(t)")), step("select", keep=["s"])]


@pytest.mark.parametrize("steps", [
    [step("group", by=["s"], columns=formulas(t=f"string_agg({PADDED}, '')"))],
    [step("group", by=["s"], columns=formulas(t="rpad(max(s), 1000000)"))],
    [step("window", partition=["s"], columns=formulas(t=f"first({PADDED})"))],
    [step("window", columns=formulas(t="rpad(s, 1000000 + row_number())"))],
    [step("formula", columns=formulas(k="'t'")),
     step("pivot", by=["s"], names="k", expr="rpad(min(s), 1000000)")],
], ids=["string_agg", "group result", "window", "window result", "pivot result"])
def test_totals_of_a_megabyte_for_each_row(riffle, capped, steps):
    table = ["s", *names(450, "x")]
    riffle.chain(table, *steps, *TRIMMED)
    riffle.command("run", "flow.riffle", "--workers", 2, "--memory", "100M", **capped)
    assert riffle.lines() == table


@pytest.mark.parametrize("total", [step("group", columns=formulas(t=f"max({PADDED})")),
                                   step("pivot", names="k", expr=f"max({PADDED})")], ids=["group", "pivot"])
def test_one_total_of_many_megabytes(riffle, capped, total):
    riffle.chain(["s,k", *(f"{name},t" for name in names(450, "x"))], total, *TRIMMED)
    riffle.command("run", "flow.riffle", "--workers", 2, "--memory", "100M", **capped)
    assert riffle.lines() == ["s", "x99"]


@pytest.mark.parametrize("table, repeat", [
    (["t,n", "x" * MB + ",1", *[",1"] * 449], step("fill", columns=["t"], direction="down")),
    (["t,n", "x" * MB + "," + ";1" * 449], step("split", column="n", separator=";", rows=True)),
    ([",".join(["t", *names(450)]), "x" * MB + ",1" * 450], step("unpivot", keep=["t"])),
], ids=["fill", "split", "unpivot"])
def test_a_megabyte_that_is_repeated(riffle, capped, table, repeat):
    riffle.chain(table, repeat, step("clean", columns=["t"], case="upper"),
                 step("group", columns=formulas(n="sum(length(t))")), header=True, delimiter=",")
    riffle.command("run", "flow.riffle", "--workers", 2, "--memory", "100M", **capped)
    assert riffle.lines() == ["n", str(450 * MB)]


@pytest.mark.parametrize("pairing", [{"on": ["k"]}, {"kind": "cross"}], ids=["keys", "cross"])
def test_one_long_row_among_many_that_has_many_partners(riffle, capped, pairing):
    tables = riffle.tables(a=["k,t", *["1,"] * 400, "0," + "x" * (MB // 5)], b=["k,n", *["0,1"] * 2500])
    riffle.flow(*tables, {**step("join", **pairing), "from": ["a", "b"]},
                step("clean", columns=["t"], case="upper"), step("sort", by=["t"]), step("limit", rows=1),
                step("select", keep=["n"]), writer())
    riffle.command("run", "flow.riffle", "--workers", 2, "--memory", "100M", **capped)
    assert riffle.lines() == ["n", "1"]


@pytest.mark.parametrize("total, expected", [
    (step("group", by=["k"], columns=formulas(n="count_distinct(lpad(s, 3000))")), 150_000),
    (step("window", partition=["k"], columns=formulas(n="length(lag(lpad(s, 3000)))")), 149_000 * 3000),
], ids=["group", "window"])
def test_many_workers_share_the_room_for_long_text(riffle, capped, total, expected):
    if not capped:
        pytest.skip("ASan keeps freed memory")
    riffle.chain(["k,s", *(f"{n % 1000},x{n}" for n in range(150_000))], total,
                 step("group", columns=formulas(n="sum(n)")))
    riffle.command("-f", "%M", "-o", "peak", PROGRAM, "run", "flow.riffle", "--workers", 8,
                   "--memory", "100M", program="time")
    assert riffle.lines() == ["n", str(expected)]
    assert int(riffle.text("peak")) * 1024 < 180 * MB


def test_rows_that_are_totalled_in_parts_keep_their_order(riffle):
    keys = [str(n % 7) for n in range(40_000)]
    table = ["k,s", *(f"{key},x{n}{' ' * 30}." for n, key in enumerate(keys))]
    total = formulas(t="string_agg(left(rpad(s, 4000), 6), '')")
    riffle.chain(table, step("group", by=["k"], columns=total))
    riffle.run("--workers", 4)
    assert [row["t"] for row in riffle.rows()] == [
        "".join(f"x{n:<5}" for n in range(key, len(keys), 7)) for key in range(7)]


@pytest.mark.parametrize("large", [
    step("formula", "large", columns=formulas(t=PADDED)),
    step("formula", "large", columns=formulas(t=f"trim({PADDED})")),
    step("window", "large", columns=formulas(t="rpad(s, 1000000 + row_number())")),
    step("window", "large", columns=formulas(t=f"lag({PADDED})")),
    step("formula", "large", columns=formulas(t=PADDED, u="t")),
    step("formula", "large", columns=formulas(t=PADDED, u="left(t, 9)")),
    step("group", "large", by=["s"], columns=formulas(t="rpad(max(s), 1000000)")),
], ids=["formula", "view", "window", "lag", "copy", "part", "group"])
def test_a_preview_keeps_the_rows_that_fit(riffle, capped, large):
    riffle.flow(*riffle.tables(a=["s", *names(450, "x")]), large,
                settings={"max_memory": "100M", "max_workers": 2})
    shown = riffle.command("preview", "flow.riffle", "large", "--json", **capped).says("only the first")
    assert 50 < shown.json["rows"] < 450


FLOWS = {
    "bytes": (lambda: " " * 33 * MB, "32 MB"),
    "depth": (lambda: '{"riffle": 1, "steps": ' + "[" * 20 * MB, "200"),
    "steps": (lambda: '{"riffle": 1, "steps": [' + "{}," * 10 * MB + "{}]}", "10,000"),
}


@pytest.mark.parametrize("name", FLOWS)
def test_a_flow_past_a_limit(riffle, capped, name):
    make, words = FLOWS[name]
    riffle.write("flow.riffle", make())
    riffle.run_fails(words, **capped)


def test_a_flow_without_an_end(riffle, capped):
    riffle.command("run", "/dev/zero", status=1, **capped).says("32 MB")
