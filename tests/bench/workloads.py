"""What the benchmark times, by family and name."""
import csv
import sqlite3
import subprocess
import sys
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from threading import Thread

import polars as pl
import xlsxwriter
from python_calamine import CalamineWorkbook

from inputs import one_percent
from workload import Workload, computed, formula, group, keep, named, where

c = pl.col
ORDERS = ["orders.csv"]
TOTALS = {"orders": "count(*)", "revenue": "sum(quantity * price)"}
TOTALS_SQL = "count(*) as orders, sum(quantity * price) as revenue"
TOTALS_PLAN = {"orders": pl.len(), "revenue": (c("quantity") * c("price")).sum()}
MOMENT = c("ordered_at").str.to_datetime("%Y-%m-%d %H:%M:%S")


def totals_by(title: str, *by: str) -> Workload:
    return Workload(title, ORDERS, [group(*by, **TOTALS)],
                    f"select {', '.join(by)}, {TOTALS_SQL} from {{0}} group by all",
                    lambda rows: rows.group_by(by).agg(**TOTALS_PLAN))


def visits_by(title: str, key: str) -> Workload:
    return Workload(title, ["events.csv"], [group(key, n="count(*)", total="sum(duration)")],
                    f"select {key}, count(*) as n, sum(duration) as total from {{0}} group by all",
                    lambda rows: rows.group_by(key).agg(n=pl.len(), total=c("duration").sum()))


def joined_total(title: str, right: str, key: str, by: str) -> Workload:
    return Workload(title, ["events.csv", right],
                    [{"type": "join", "kind": "inner", "on": [key]}, group(by, total="sum(duration)")],
                    f"select {by}, sum(duration) as total from {{0}} join {{1}} using ({key}) group by all",
                    lambda left, other: left.join(other, on=key).group_by(by).agg(total=c("duration").sum()))


def shuffled(rows: pl.LazyFrame) -> pl.LazyFrame:
    return rows.with_row_index().with_columns(c("index").hash())


CORE = {
    "filter": Workload("Filter, write 21%", ORDERS, [where("status = 'paid' and price > 250")],
                       "from {0} where status = 'paid' and price > 250",
                       lambda rows: rows.filter(c("status") == "paid", c("price") > 250)),
    "group": totals_by("Group into 48", "country", "status"),
    "formulas": Workload(
        "Two formulas, write all", ORDERS,
        [formula(total="quantity * price * (1 - coalesce(discount, 0))", state="upper(status)")],
        "select *, quantity * price * (1 - coalesce(discount, 0)) as total, upper(status) as state from {0}",
        lambda rows: rows.with_columns(total=c("quantity") * c("price") * (1 - c("discount").fill_null(0)),
                                       state=c("status").str.to_uppercase())),
    "group-many": totals_by("Group into a fifth as many", "product_id"),
    "join": Workload("Left join, write all", ["orders.csv", "customers.csv"],
                     [{"type": "join", "on": ["customer_id"]}], "from {0} left join {1} using (customer_id)",
                     lambda left, right: left.join(right, on="customer_id", how="left")),
    "sort": Workload("Sort, write all", ORDERS,
                     [{"type": "sort", "by": [{"column": "price", "descending": True}, "order_id"]}],
                     "from {0} order by price desc, order_id",
                     lambda rows: rows.sort("price", "order_id", descending=[True, False]), "order"),
    "sample-streamable": Workload(
        "Sample about 1%", ORDERS, [{"type": "sample", "fraction": 0.01}],
        "from {0} using sample 1 percent (bernoulli)",
        lambda rows: shuffled(rows).filter(c("index") % 100 == 0).drop("index"), "about 1%"),
    "sample-strict": Workload(
        "Sample exactly 1%", ORDERS, [{"type": "sample", "algorithm": "strict", "fraction": 0.01}],
        "from {0} using sample reservoir({one_percent} rows)",
        lambda rows: shuffled(rows).bottom_k(one_percent(), by="index").drop("index"), "exactly 1%"),
}
CORE["sort-spilling"] = replace(CORE["sort"], title="Sort within 200 MiB", plan=None, spills=True)

WIDE_SUMS = [f"c{n}" for n in range(0, 500, 4)]
SHAPES = {
    "wide-filter": Workload("500 columns: filter, write 20%", ["wide.csv"], [where("c2 = 'north'")],
                            "from {0} where c2 = 'north'", lambda rows: rows.filter(c("c2") == "north")),
    "wide-totals": Workload(
        "500 columns: sum 125", ["wide.csv"], [group("c2", **{name: f"sum({name})" for name in WIDE_SUMS})],
        f"select c2, {', '.join(f'sum({name}) as {name}' for name in WIDE_SUMS)} from {{0}} group by all",
        lambda rows: rows.group_by("c2").agg(c(WIDE_SUMS).sum())),
    "long-search": Workload("Long non-ASCII text: search", ["reviews.csv"],
                            [where("contains(body, 'ご注文') or stars = 1 and contains(body, 'soigné')")],
                            "from {0} where contains(body, 'ご注文') or stars = 1 and contains(body, 'soigné')",
                            lambda rows: rows.filter(c("body").str.contains("ご注文", literal=True) | (
                                (c("stars") == 1) & c("body").str.contains("soigné", literal=True)))),
    "long-upper": computed("Long non-ASCII text: upper case and length", "reviews.csv", "id",
                           loud=("upper(body)", "upper(body)", c("body").str.to_uppercase()),
                           size=("length(body)", "length(body)", c("body").str.len_chars())),
    **{f"quoted-{name}": replace(CORE[name], title=f"Every field quoted: {name}", inputs=["european.csv"])
       for name in ("filter", "group", "formulas")},
    "float-totals": Workload(
        "17-digit floats: totals", ["readings.csv"], [group("sensor", x="avg(x)", z="sum(z)", p="max(p)")],
        "select sensor, avg(x) as x, sum(z) as z, max(p) as p from {0} group by all",
        lambda rows: rows.group_by("sensor").agg(c("x").mean(), c("z").sum(), c("p").max())),
    "float-formulas": computed("17-digit floats: arithmetic", "readings.csv", "id",
                               area=("x * y + z", "x * y + z", c("x") * c("y") + c("z")),
                               ratio=("z / (1 + p)", "z / (1 + p)", c("z") / (1 + c("p")))),
    "float-sort": Workload("17-digit floats: sort", ["readings.csv"], [{"type": "sort", "by": ["x"]}],
                           "from {0} order by x", lambda rows: rows.sort("x"), "order"),
    "text-group": visits_by("Text keys: group", "email"),
    "text-join": joined_total("Text keys: join", "accounts.csv", "account", "plan"),
    "text-sort": Workload("Text keys: sort", ["events.csv"], [{"type": "sort", "by": ["email", "id"]}],
                          "from {0} order by email, id", lambda rows: rows.sort("email", "id"), "order"),
    "skewed-group": visits_by("Skewed keys: group", "page"),
    "skewed-join": joined_total("Skewed keys: join", "pages.csv", "page", "section"),
    **{f"files-{name}": replace(CORE[name], title=f"Files of 100 KB: {name}", inputs=["parts/*.csv"])
       for name in ("filter", "group")},
}


def through_cat(output: Path) -> None:
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as program:
        def feed() -> None:
            with program.stdin or nullcontext() as pipe:
                pl.scan_csv("orders.csv").sink_csv(pipe)
        Thread(target=feed).start()
        pl.scan_csv(program.stdout and program.stdout.read()).sink_csv(output)


CHANNELS = ["web", "app", "store", "phone"]
PROFILED = ["quantity", "price", "discount"]
STEPS = {
    "select": Workload("select, rename and comment", ORDERS,
                       [keep("price", "order_id", "country"), {"type": "comment"},
                        {"type": "rename", "columns": {"price": "cost"}}],
                       "select price as cost, order_id, country from {0}",
                       lambda rows: rows.select(c("price").alias("cost"), "order_id", "country")),
    "route": Workload("route and check", ORDERS,
                      [{"type": "check", "expect": "quantity > 0"},
                       {"type": "route", "routes": [{"name": "bulk", "where": "quantity > 10"},
                                                    {"name": "dear", "where": "price > 400"}]},
                       {"type": "comment", "from": "step1.dear"}],
                      "from {0} where if(quantity > 0, quantity <= 10 and price > 400, error('quantity'))",
                      lambda rows: rows.filter(c("quantity") > 0, c("quantity") <= 10, c("price") > 400)),
    "limit": Workload("sort and limit", ORDERS, [*CORE["sort"].steps, {"type": "limit", "rows": 100}],
                      "from {0} order by price desc, order_id limit 100",
                      lambda rows: rows.sort("price", "order_id", descending=[True, False]).head(100),
                      "order"),
    "convert": Workload("convert", ORDERS,
                        [{"type": "convert", "types": {"ordered_at": "date", "product_id": "text"}},
                         keep("product_id", "ordered_at")],
                        "select product_id::text as product_id, ordered_at::date as ordered_at from {0}",
                        lambda rows: rows.select(c("product_id").cast(pl.String), MOMENT.dt.date())),
    "split": Workload("split", ["events.csv"],
                      [keep("id", "email"),
                       {"type": "split", "column": "email", "separator": "@", "into": ["name", "host"]}],
                      "select id, split_part(email, '@', 1) as name, split_part(email, '@', 2) as host "
                      "from {0}",
                      lambda rows: rows.select("id", c("email").str.splitn("@", 2).struct.rename_fields(
                          ["name", "host"])).unnest("email")),
    "clean": Workload("clean", ORDERS,
                      [keep("order_id", "country"), {"type": "clean", "columns": ["country"], "trim": True,
                                                     "case": "lower", "replace": {"méxico": "mexico"}}],
                      "select order_id, if(low = 'méxico', 'mexico', low) as country "
                      "from (select order_id, lower(trim(country)) as low from {0})",
                      lambda rows: rows.select("order_id", c("country").str.strip_chars().str.to_lowercase()
                                               .replace("méxico", "mexico"))),
    "fill": Workload("fill down", ORDERS,
                     [keep("order_id", "discount", "note"),
                      {"type": "fill", "columns": ["discount", "note"], "direction": "down"}],
                     "select order_id, last_value(discount ignore nulls) over before as discount, "
                     "last_value(note ignore nulls) over before as note from {0} "
                     "window before as (order by order_id rows unbounded preceding)",
                     lambda rows: rows.select("order_id", c("discount", "note").forward_fill())),
    "dedupe": Workload("dedupe, keeping a fifth", ORDERS, [{"type": "dedupe", "keys": ["product_id"]}],
                       "select distinct on (product_id) * from {0} order by product_id, order_id",
                       lambda rows: rows.unique("product_id", keep="first")),
    "lookup": Workload("lookup", ["orders.csv", "customers.csv"],
                       [{"type": "lookup", "on": ["customer_id"], "columns": ["segment"]},
                        keep("order_id", "segment")],
                       "select order_id, segment from {0} left join {1} using (customer_id)",
                       lambda left, right: left.join(right, on="customer_id", how="left")
                       .select("order_id", "segment")),
    "union": Workload("union", ["orders.csv", "tenth.csv"], [{"type": "union"}, keep("order_id", "price")],
                      "select order_id, price from (from {0} union all by name from {1})",
                      lambda one, other: pl.concat([one, other]).select("order_id", "price")),
    "pivot": Workload("pivot", ORDERS,
                      [{"type": "pivot", "by": ["customer_id"], "names": "channel", "expr": "max(price)"}],
                      f"pivot {{0}} on channel in {tuple(CHANNELS)} using max(price) group by customer_id",
                      lambda rows: rows.group_by("customer_id").agg(
                          **{name: c("price").filter(c("channel") == name).max() for name in CHANNELS})),
    "unpivot": Workload("unpivot", ORDERS, [keep("order_id", *PROFILED),
                                            {"type": "unpivot", "keep": ["order_id"], "drop_empty": True}],
                        "unpivot (select order_id, quantity, price, discount from {0}) "
                        "on quantity, price, discount",
                        lambda rows: rows.unpivot(PROFILED, index="order_id", variable_name="name")
                        .drop_nulls("value")),
    "profile": Workload(
        "profile", ORDERS, [keep(*PROFILED), {"type": "profile"},
                            keep("column", "missing", "unique", "min", "max", "mean", "sd")],
        'with rows as materialized (select quantity, price, discount from {0}) ' + " union all ".join(
            f'''select '{n}' as "column", count(*) - count({n}) as missing, '''
            f'count(distinct {n}) as "unique", '
            f"min({n}) as min, max({n}) as max, avg({n}) as mean, stddev({n}) as sd from rows"
            for n in PROFILED),
        lambda rows: rows.select(pl.concat_list(pl.struct(
            column=pl.lit(n), missing=c(n).null_count(), unique=c(n).drop_nulls().n_unique(),
            min=c(n).min().cast(pl.Float64), max=c(n).max().cast(pl.Float64), mean=c(n).mean(), sd=c(n).std())
            for n in PROFILED).alias("all")).explode("all").unnest("all")),
    "stratified": Workload(
        "sample by class, then count", ORDERS,
        [{"type": "sample", "algorithm": "weighted", "column": "country", "fraction": 0.01},
         group("country", n="count(*)")],
        "select country, count(*) as n from (select country from {0} qualify row_number() over "
        "(partition by country order by random()) <= count(*) over (partition by country) // 100) "
        "group by all",
        lambda rows: shuffled(rows).filter((c("index").rank("ordinal") <= pl.len() // 100).over("country"))
        .group_by("country").agg(n=pl.len())),
    "sql": replace(CORE["group"], title="sql, on a tenth", inputs=["tenth.csv"], steps=[
        {"type": "sql", "query": f"select country, status, {TOTALS_SQL} from in0 group by 1, 2"}]),
    "script": Workload("script, which copies", ORDERS, [{"type": "script", "command": ["cat"]}],
                       None, None, others={"Polars": through_cat}),
    "subflow": replace(CORE["filter"], title="subflow, which filters",
                       steps=[{"type": "subflow", "path": "paid.riffle"}]),
}
SUBFLOWS = {"paid.riffle": [{"id": "in", "type": "input"},
                            {"id": "paid", "from": "in"} | CORE["filter"].steps[0],
                            {"id": "out", "type": "output", "from": "paid"}]}

BY_PRICE = "over (partition by customer_id order by price, order_id)"
BY_CUSTOMER = "over (partition by customer_id order by order_id)"
FUNCTIONS = {
    "logic": computed(
        "Logic", "orders.csv", "order_id",
        band=("case when price > 400 then 'high' when price > 100 then 'middle' else 'low' end",) * 2 + (
            pl.when(c("price") > 400).then(pl.lit("high")).when(c("price") > 100).then(pl.lit("middle"))
            .otherwise(pl.lit("low")),),
        most=("greatest(quantity, 5)", "greatest(quantity, 5)", pl.max_horizontal("quantity", 5)),
        online=("channel in ('web', 'app')", "channel in ('web', 'app')",
                c("channel").is_in(["web", "app"]))),
    "rounding": computed("Numbers: division and rounding", "orders.csv", "order_id",
                         each=("round(price / 7, 2)", "round(price / 7, 2)", (c("price") / 7).round(2)),
                         gap=("floor(abs(price - 250))",) * 2 + ((c("price") - 250).abs().floor(),)),
    "powers": computed("Numbers: roots and logarithms", "orders.csv", "order_id",
                       root=("sqrt(price)", "sqrt(price)", c("price").sqrt()),
                       log=("ln(price)", "ln(price)", c("price").log())),
    "text": computed("Text", "events.csv", "id",
                     start=("left(account, 8) || '/' || upper(action)",) * 2 + (
                         c("account").str.head(8) + "/" + c("action").str.to_uppercase(),),
                     masked=("replace(email, 'example', '*')",) * 2 + (
                         c("email").str.replace_all("example", "*", literal=True),),
                     padded=("lpad(action, 10, '.')",) * 2 + (c("action").str.pad_start(10, "."),)),
    "regex": computed("Regular expressions", "events.csv", "id",
                      user=(r"regex_extract(email, '\.(\d+)@', 1)", r"regexp_extract(email, '\.(\d+)@', 1)",
                            c("email").str.extract(r"\.(\d+)@")),
                      hidden=(r"regex_replace(email, '\d+', '#')", r"regexp_replace(email, '\d+', '#', 'g')",
                              c("email").str.replace_all(r"\d+", "#"))),
    "dates": computed("Dates", "orders.csv", "order_id",
                      week=("week(ordered_at)", "week(ordered_at)", MOMENT.dt.week()),
                      month=("date_trunc('month', ordered_at)", "date_trunc('month', ordered_at)::timestamp",
                             MOMENT.dt.truncate("1mo")),
                      due=("ordered_at + interval '30 days'",) * 2 + (MOMENT + pl.duration(days=30),)),
    "conversion": computed(
        "Conversion", "events.csv", "id",
        shown=("format_date(day, '%d/%m/%Y')", "strftime(day, '%d/%m/%Y')",
               c("day").str.to_date("%Y-%m-%d").dt.strftime("%d/%m/%Y")),
        number=("to_number(substr(to_text(id + 1000), 2))", "substr((id + 1000)::text, 2)::bigint",
                (c("id") + 1000).cast(pl.String).str.slice(1).cast(pl.Int64))),
    "aggregates": Workload(
        "Aggregates: simple", ORDERS,
        [group("customer_id", mean="avg(price)", low="min(price)", last="max(country)", sd="stddev(price)")],
        "select customer_id, avg(price) as mean, min(price) as low, max(country) as last, "
        "stddev(price) as sd from {0} group by all",
        lambda rows: rows.group_by("customer_id").agg(mean=c("price").mean(), low=c("price").min(),
                                                      last=c("country").max(), sd=c("price").std())),
    "holding-aggregates": Workload(
        "Aggregates: median and distinct", ORDERS,
        [group("country", middle="median(price)", buyers="count_distinct(customer_id)")],
        "select country, median(price) as middle, count(distinct customer_id) as buyers "
        "from {0} group by all",
        lambda rows: rows.group_by("country").agg(middle=c("price").median(),
                                                  buyers=c("customer_id").n_unique())),
    "window": Workload(
        "Windows: rows already in order", ORDERS,
        [{"type": "window", "partition": ["customer_id"], "order": ["order_id"],
          "columns": named({"nth": "row_number()", "before": "lag(price)",
                            "so_far": "running_sum(quantity)"})},
         keep("order_id", "nth", "before", "so_far")],
        f'select order_id, row_number() {BY_CUSTOMER} as nth, lag(price) {BY_CUSTOMER} as "before", '
        f"sum(quantity) {BY_CUSTOMER} as so_far from {{0}}",
        lambda rows: rows.select("order_id", pl.struct(
            nth=c("order_id").cum_count(), before=c("price").shift(), so_far=c("quantity").cum_sum())
            .over("customer_id", order_by="order_id").alias("all")).unnest("all")),
    "window-sorting": Workload(
        "Windows: rows in another order", ORDERS,
        [{"type": "window", "partition": ["customer_id"], "order": ["price", "order_id"],
          "columns": named({"nth": "row_number()", "dearer": "lead(price)"})},
         keep("order_id", "nth", "dearer")],
        f"select order_id, row_number() {BY_PRICE} as nth, lead(price) {BY_PRICE} as dearer from {{0}}",
        lambda rows: rows.select("order_id", pl.struct(nth=c("order_id").cum_count(),
                                                       dearer=c("price").shift(-1))
                                 .over("customer_id", order_by=["price", "order_id"]).alias("all"))
        .unnest("all")),
    "window-totals": Workload(
        "Windows: a total beside each row", ORDERS,
        [{"type": "window", "partition": ["product_id"], "columns": named({"sold": "sum(quantity)"})},
         keep("order_id", "sold")],
        "select order_id, sum(quantity) over (partition by product_id) as sold from {0}",
        lambda rows: rows.select("order_id", sold=c("quantity").sum().over("product_id"))),
}


def workbook_to_csv(output: Path) -> None:
    with open(output, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(CalamineWorkbook.from_path("tenth.xlsx").get_sheet_by_index(0).iter_rows())


def csv_to_workbook(output: Path) -> None:
    orders = pl.read_csv("tenth.csv", try_parse_dates=True)
    settings = {"constant_memory": True, "strings_to_urls": False, "default_date_format": "yyyy-mm-dd hh:mm"}
    with xlsxwriter.Workbook(output, settings) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write_row(0, 0, orders.columns)
        for index, row in enumerate(orders.iter_rows(), 1):
            sheet.write_row(index, 0, row)


def sqlite_to_csv(output: Path) -> None:
    with closing(sqlite3.connect("tenth.db")) as database:
        pl.read_database("select * from orders", database,
                         schema_overrides={"gift": pl.Boolean}).write_csv(output)


def csv_to_sqlite(output: Path) -> None:
    orders = pl.read_csv("tenth.csv")
    with closing(sqlite3.connect(output)) as database, database:
        database.execute(f"create table orders ({', '.join(orders.columns)})")
        database.executemany(f"insert into orders values ({', '.join('?' * orders.width)})",
                             orders.iter_rows())


def copied(title: str, path: str, output: str = ".csv") -> Workload:
    return Workload(title, [path], [], "from {0}", lambda rows: rows, output=output)


FORMATS = {
    "gzip": replace(CORE["group"], title="Read gzip, group", inputs=["orders.csv.gz"]),
    "zstd": replace(CORE["group"], title="Read zstd, group", inputs=["orders.csv.zst"]),
    "read-jsonl": copied("Read JSON Lines", "orders.jsonl"),
    "read-json": replace(copied("Read a JSON array", "orders.json"), plan=None),
    "write-jsonl": copied("Write JSON Lines", "orders.csv", ".jsonl"),
    "read-excel": Workload("Read a workbook, a tenth", ["tenth.xlsx"], [], None, None,
                           others={"calamine": workbook_to_csv}),
    "write-excel": Workload("Write a workbook, a tenth", ["tenth.csv"], [], None, None, output=".xlsx",
                            others={"XlsxWriter": csv_to_workbook}),
    "read-sqlite": Workload("Read SQLite, a tenth", ["tenth.db"], [], None, None,
                            others={"Polars": sqlite_to_csv}),
    "write-sqlite": Workload("Write SQLite, a tenth", ["tenth.csv"], [], None, None, output=".db",
                             others={"Polars": csv_to_sqlite}),
}

FAMILIES = {"core": CORE, "shapes": SHAPES, "steps": STEPS, "functions": FUNCTIONS, "formats": FORMATS}
WORKLOADS = {name: workload for family in FAMILIES.values() for name, workload in family.items()}


def chosen(names: list[str]) -> dict[str, Workload]:
    """The workloads and families of these names, or all."""
    found: dict[str, Workload] = {}
    for name in names or FAMILIES:
        if name not in FAMILIES | WORKLOADS:
            sys.exit(f"There is no workload {name}. There are: {', '.join(FAMILIES | WORKLOADS)}")
        found |= FAMILIES.get(name) or {name: WORKLOADS[name]}
    return found
