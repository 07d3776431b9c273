"""Small flows that use every step and function which has SQL. The export's tests and Spark's share them."""
from dataclasses import dataclass

from harness import formulas, step

# With no mismatched cell and no offset, so that a database's table can hold them.
TABLES = {
    "t": [
        "id,k,s,n,m,d,at,b,digits,none",
        "1,a,Anne-Marie o'neil,10.50,3,2024-01-31,2024-01-31 14:05:09,true,12,",
        "2,b,\"  two words \",-2.25,0,2024-02-29,2024-02-29 00:00:00,false,x7,",
        "3,a,,7,-2,2023-12-31,2023-12-31 23:59:59.5,,3.50,",
        "4,,INV-0042,,5,,,true,NA,",
        "5,B,red/green/blue,0.5,,2024-12-30,2021-01-03 12:00:00,false,,",
        "6,b,50% a_b\\c,7.0,3,2020-02-29,2024-07-01 09:30:00,true,2024-03-01,",
        "7,a,\"${x}; -- 'q'\",1000,1,1999-06-15,2024-01-31 14:05:09,false,true,",
    ],
    "u": ["k,label,n", "a,first,1", "b,second,2.5", "b,other,2.50", "c,unused,4", ",blank,5"],
}

# Only Spark's runs can tell all these apart.
ODD_TABLES = {
    "odd": [
        "id,k,n,d,at,b,spelled,when,long",
        "1,É,1.50,2024-01-31,2024-01-31T23:30:00-05:00,true,\"1,234.50\",31/01/2024,0.1234567890123456789012",
        "2,é,oops,never,2024-02-01T04:30:00Z,maybe,12.5%,\"Jan 5, 2024 2:05 PM\",123456789.123456789",
        "3,e,1.5,2024-01-31 10:00,2024-03-31 01:30:00,FALSE,(3.00),02/03/2024,-0.00000000005",
        "4,Straße,007,,soon,,\"1,234\",2024-02-30,999999999.9999999995",
        "5,STRASSE,,2024-02-29,,true,007,2024-02-01T10:00:00+01:00,",
        "6,ΟΔΟΣ 😀,oops,0001-01-01,2024-10-27T00:30:00.25+05:30,false,1e3,5.1.2024,3",
        "7,Øl,-3,9999-12-31,2024-02-01 04:30:00,true,\"1.234,5\",NA,0.5",
    ],
    "vast": ["id,n,at", "1,1e-30,2024-01-31 14:05:09.123456789", "2,1.5e20,2024-01-31T14:05:09Z", "3,,"],
}
ODD_TYPES = {"n": "number", "d": "date", "at": "datetime", "b": "boolean", "spelled": "text", "when": "text"}


@dataclass
class Case:
    """The last step's `ports` are compared. `refused` names the dialects whose export says that it cannot."""
    name: str
    steps: list
    ports: tuple = ("",)
    refused: str = ""
    # Its numbers agree only to 15 digits or so.
    rough: bool = False


def case(name, *steps, source="t", **options):
    linked = []
    for number, each in enumerate(steps):
        id = name if number == len(steps) - 1 else f"{name}-{number}"
        linked.append({"from": linked[-1]["id"] if linked else source} | each | {"id": id})
    return Case(name, linked, **options)


def computing(name, expressions, source="t", on_error="empty", **options):
    columns = formulas(**{f"f{i}": expression for i, expression in enumerate(expressions)})
    keeping = step("select", keep=["id", *(column["name"] for column in columns)])
    return case(name, step("formula", columns=columns, on_error=on_error), keeping, source=source, **options)


def failing(name, expression, source="t", **options):
    return case(name, step("formula", columns=formulas(f=expression), on_error="reject"), source=source,
                ports=("", "errors"), **options)


def descending(column):
    return {"column": column, "descending": True}


FORMULAS = [
    computing("comparisons", [
        "n = 7", "k <> 'a'", "k = ''", "n = m", "k in ('a', 'B', null)", "m not in (0, 3)", "n > m",
        "k < 'a'", "m in (1, 2, 3, 4, 6, 7, 8)", "n between 0 and m", "s is null", "not b", "b and m > 0",
        "b or n < 0", "d = '2024-02-29'", "at >= d", "digits = id", "m <> 0 and n / m > 1",
        "is_mismatched(n)"]),
    computing("choices", [
        "if(b, n, m)", "if(k = 'a', 'yes')", "coalesce(s, k, 'none')", "coalesce(n, m)", "coalesce(none, m)",
        "nullif(m, 3)", "least(n, m, 4)", "greatest(k, s)", "greatest(d, at)", "if(m = 0, 0, 6 / m)",
        "case k when 'a' then 1 when null then 2.5 end", "case when n > 7 then 'big' when n > 0 then m end"]),
    computing("arithmetic", [
        "n + m", "n - 0.125", "n * m * 1.50", "-n", "abs(n)", "n % 4", "n / 8", "round(n, 1)", "round(n)",
        "round(n, -1)", "round(n / 3, 4)", "floor(n)", "ceil(n)", "power(n, 2)", "row_sum(n, m)",
        "row_avg(n, m)"]),
    computing("inexact", [
        "n / m", "n / 3 * n / 7 + 1", "sqrt(n)", "ln(n)", "log10(m)", "exp(m)", "power(n, 0.5)",
        "power(2, m)", "at - d"], rough=True),
    computing("texts", [
        "upper(s)", "lower(s)", "trim(s)", "length(s)", "left(s, 3)", "right(s, m)", "substr(s, 2, m)",
        "substr(s, m)", "substr(s, -20, 3)", "replace(s, 'e', '$1')", "lpad(k, 4, 'xy')", "rpad(s, 10)",
        "contains(s, 'e')", "starts_with(s, k)", "ends_with(s, '2')", "position(s, 'e')",
        "split_part(s, '/', 2)", "k || '${y};{{z}}\\' || m", "s like '%e_l'", "s like '%\\%'",
        "s like '%!%%' escape '!'", "s ilike 'inv%'", "s ilike '%A!_%' escape '!'"]),
    computing("varying", ["split_part(s, 'e', m)", "s like '%' || k || '%'"], refused="sqlite"),
    computing("proper", ["proper(s)", "proper('i''ll ' || s)"], refused="sqlite postgresql"),
    computing("patterns", [
        r"regex_matches(s, '^[A-Z]+-\d{4}$')", r"regex_matches(s, '(?i)^$|\bWORDS\b')",
        r"regex_extract(s, '(\w+)[ /](\w+)', 2)", r"regex_extract(s, '[[:digit:]{]+')",
        r"regex_replace(s, '([a-e])(.)', '\21$1\\&$')"], refused="sqlite"),
    computing("dates", [
        "year(d)", "quarter(d)", "month(at)", "day(d)", "weekday(d)", "week(d)", "week(at)", "hour(at)",
        "hour(d)", "minute(at)", "second(at)", "make_date(2023, m, 29)", "today() > d", "now() > at",
        "format_date(at, '%a %d %b %Y, at %H:%M:%S %%')",
        "format_date(at, '%-d %B %y%m%j %A %u %I%p %G-%V %q%z')"]),
    computing("units", [
        *(f"date_trunc('{unit}', at)" for unit in "year quarter month week day hour minute second".split()),
        *(f"date_diff('{unit}', d, at)" for unit in "year quarter month week day hour minute second".split()),
        "date_trunc('week', d)"]),
    computing("moves", [
        "d + 1", "d - m", "at + m", "at + 0.25", "d + n", "d - date '2024-01-01'", "d + interval '1 month'",
        "at - interval '1 year 2 days 3 hours'", "date_add('quarter', m, d)", "date_add('week', m, at)",
        "date_add('minute', m, d)"]),
    computing("conversions", [
        "to_number(digits)", "digits * 2", "to_text(m)", "to_text(b)", "to_text(d)", "to_text(at)",
        "to_date(at)", "to_datetime(d)", "to_date(digits)", "to_datetime(digits)"]),
    failing("division", "n / m", rough=True),
    failing("untaken", "case when m = 0 then 0 when n < 1 then sqrt(n - 1) else left(s, m) end"),
    failing("unread", "digits + 1"),
]

TOTALS = formulas(
    rows="count(*)", filled="count(s)", kinds="count_distinct(n)", total="sum(n)", least="min(n)",
    most="max(s)", top="max(n)", any="max(b)", middle="median(n)", opening="first(n)", closing="last(s)",
    day="last(d)", all="string_agg(m, '/')", mean="round(avg(n), 3)", spread="round(stddev(n), 6)",
    twice="total * 2 + count(m)")
PLACES = formulas(place="row_number()", rank="rank()", dense="dense_rank()", before="lag(n)",
                  after="lead(s, 2)", so_far="running_sum(n)", n="n - lag(n)")
JOINED = ("", "left_only", "right_only")

STEPS = [
    case("filter", step("filter", where="k = 'a' and n > 7 or m = 0"), ports=("", "rest")),
    case("remove", step("filter", where="6 / m > 1", remove=True, on_error="reject"),
         ports=("", "rest", "errors")),
    case("route", step("route", on_error="reject", routes=[
        {"name": "as", "where": "k = 'a'"}, {"name": "big", "where": "n / m > 2"}]),
        ports=("", "as", "big", "rest", "errors")),
    case("check", step("check", expect="n > 0 and k <> 'b'", on_error="reject"), ports=("", "errors")),
    case("passed", step("check", expect="id > 0"), step("comment", note="Sound"),
         step("formula", columns=formulas(w="n * 2", n="w + 1", x="n / id > 1"))),
    case("no-errors", step("filter", where="id > 5", on_error="reject"), ports=("errors",)),
    case("names", step("select", keep=["s", "k"]),
         step("rename", columns={"s": "it's \"{{ a }}\"`;", "k": "select"})),
    case("convert", step("convert", types={"digits": "number", "at": "date", "m": "text"}, on_error="reject"),
         ports=("", "errors")),
    case("written", step("convert", types={"d": "text"}, format="%d.%m.%Y")),
    case("truths", step("convert", types={"digits": "boolean"}, on_error="empty")),
    case("split", step("split", column="s", separator="e", into=["x", "y", "z"], trim=True)),
    case("split-rows", step("split", column="s", separator="/", rows=True), refused="sqlite"),
    case("split-pattern", step("split", column="s", pattern=r"[-/ ]+|(?=[A-Z])", into=["x", "y", "z"]),
         refused="sqlite postgresql"),
    case("clean", step("clean", columns=["s", "k", "n"], trim=True, case="upper",
                       replace={"A": "x", "": "0", "7": "8.0", "TWO WORDS": ""})),
    case("fill", step("fill", columns=["k", "n", "b"], direction="down"),
         step("fill", columns=["m"], direction="up"), step("fill", columns=["none", "s"], value=0)),
    case("sort", step("sort", by=["k", descending("n")]), step("limit", rows=6), step("dedupe", keys=["n"]),
         ports=("", "rest")),
    case("dictionary", step("sort", by=[descending("k")], dictionary=True),
         step("group", by=["b"], columns=formulas(ids="string_agg(id, ' ')"))),
    *(case(f"join-{kind}", step("join", source=["t", "u"], kind=kind, on=["k"]))
      for kind in "left inner right semi anti cross".split()),
    case("join-full", step("join", source=["t", "u"], kind="full", on=["k"], ignore_case=True), ports=JOINED),
    case("join-types",
         step("join", source=["t", "t"], kind="full", on=[{"left": "id", "right": "digits"}, "k"])),
    case("lookup", step("lookup", source=["t", "u"], on=["k"], on_error="reject"), ports=(*JOINED, "errors")),
    case("lookup-agreed", step("lookup", source=["t", "u"], on=["k"], columns=["n"])),
    case("lookup-emptied", step("lookup", source=["t", "u"], on=["k"], on_error="empty")),
    case("lookup-last", step("lookup", source=["t", "u"], on=["k"], on_duplicate="last")),
    case("union", step("rename", source="u", columns={"label": "m", "n": "none"}),
         step("union", source=["t", "union-0", "u"]), step("limit", rows=15)),
    case("group", step("group", by=["k"], columns=TOTALS)),
    case("nothing", step("filter", where="id < 0"), step("group", columns=TOTALS[:5])),
    case("group-errors", step("group", by=["k"], on_error="reject", columns=formulas(
        f="sum(6 / m) / (count(*) - 3)")), ports=("", "errors")),
    case("window", step("window", partition=["k"], order=[descending("m")], columns=PLACES)),
    case("window-totals", step("window", partition=["b"], order=["s"], columns=TOTALS)),
    case("window-errors", step("window", on_error="reject", columns=formulas(
        r="rank()", f="running_sum(6 / m) / (row_number() - 2)")), ports=("", "errors"), rough=True),
    case("pivot", step("pivot", by=["k"], names="b", expr="string_agg(id, '+')"),
         step("filter", where="[true] <> ''"), refused="sqlite"),
    case("pivot-numbers", step("pivot", names="n", expr="sum(m) * 2")),
    case("unpivot", step("unpivot", keep=["id"], columns=["n", "m", "none"], drop_empty=True)),
    case("unpivot-texts", step("unpivot", keep=["id"], columns=["k", "d", "b"])),
    case("sorted-draw", step("sort", by=["s"]), step("sample", algorithm="strict"),
         refused="sqlite postgresql"),
    case("linear", step("sample", algorithm="linear", fraction=0.43), ports=("", "rest")),
    *(case(algorithm, step("sample", algorithm=algorithm, fraction=0.6, seed=7, **by),
           refused="sqlite postgresql")
      for algorithm, by in [("streamable", {}), ("strict", {}), ("stratified", {"column": "b"}),
                            ("weighted", {"column": "k"})]),
    case("profile", step("select", keep=["k", "m", "d"]), step("profile"), ports=("", "distribution"),
         rough=True),
    case("subflow", step("subflow", path="inner.riffle", parameters={"least": 7}), ports=("", "others")),
]

INNER_FLOW = [step("input", "rows"), step("filter", "large", where="n >= $least"), step("output", "kept"),
              step("output", "others", "large.rest")]

ODD = [
    computing("odd-cells", [
        "n = 1.5", "n = 'oops'", "n = spelled", "n is null", "is_mismatched(n)", "coalesce(n, 0)", "n || b",
        "n + 1", "if(b, d, at)", "at = '2024-02-01 04:30:00'", "nullif(n, 'oops')", "to_number(n)",
        "to_date(d)", "to_date(at)", "to_datetime(d)", "n in (-3, 'oops', 8, 9, 10, 11, 12)"], "odd"),
    computing("odd-letters", [
        "upper(k)", "lower(k)", "proper(k)", "length(k)", "k ilike '%οσ%'", "right(k, 1)",
        r"regex_replace(k, '\w', '.')"], "odd"),
    computing("odd-zones", [
        "hour(at)", "day(at)", "at + interval '1 month'", "date_trunc('day', at)",
        "at_zone(at, 'Europe/Paris')", "date_diff('hour', at, at_zone(at, '+05:30') + 1)",
        "format_date(at, '%H:%M:%S.%f%z')", "d + 1", "least(at, '2024-02-01T05:30:00+01:00')"], "odd"),
    computing("odd-digits", [
        "long + 1", "long * 1.5", "round(long, 20)", "-long", "long > 0.5", "id / 3", "100 / id",
        "123456789012345678 + id * 0.5"], "odd"),
    failing("odd-spellings", "to_number(spelled)", "odd"),
    failing("odd-dates", 'to_datetime("when")', "odd"),
    case("odd-format", step("convert", types={"when": "date"}, format="%d/%m/%Y", on_error="reject"),
         source="odd", ports=("", "errors")),
    case("odd-sort", step("sort", by=[descending("n"), "at"]),
         step("fill", columns=["n", "d"], direction="up"), source="odd"),
    case("odd-dictionary", step("sort", by=["k"], dictionary=True), source="odd"),
    case("odd-group", step("group", by=["n"], on_error="reject", columns=formulas(
        last="max(at)", kinds="count_distinct(at)", first="first(d)", total="sum(long)")), source="odd",
        ports=("", "errors")),
    case("odd-join", step("join", source=["odd", "odd"], kind="inner", on=["k"], ignore_case=True),
         step("join", source=["odd-join-0", "odd"], kind="full", on=["n"])),
    case("odd-clean", step("clean", columns=["n", "b"], case="upper", replace={"OOPS": "2", "MAYBE": "?"}),
         step("pivot", by=["b"], names="n", expr="first(at)"), source="odd"),
    # Spark must not copy these formulas into each other, which would take it minutes.
    case("chain", *[step("formula", columns=formulas(n="round(n / id + n * 0.5, 2)")),
                    step("filter", where="n > 0")] * 4),
    computing("passed-on", ["n", "at", "n || at", "coalesce(n, 0.5)", "at is null"], "vast"),
    case("stopped", step("sort", by=[descending("id")]), step("check", expect="n > 0"), source="odd",
         ports=()),
    case("odd-profile", step("select", keep=["n", "at"]), step("profile"), source="odd", rough=True),
]

CASES = FORMULAS + STEPS


def port_name(each, port):
    return f"{each.name}.{port}" if port else each.name
