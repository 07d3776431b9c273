"""The benchmark's input files, made in the current folder when first needed."""
import csv
import gzip
import json
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Callable

import duckdb
import polars as pl

ROWS_A_PART = 1000
WIDE_COLUMNS = 500
SENTENCES = [
    "Заказ доставлен вовремя, упаковка не повреждена. ", "Η παραγγελία έφτασε νωρίτερα από το αναμενόμενο. ",
    "商品は予定どおりに届き、梱包も丁寧でした。", "Livraison très rapide, emballage soigné et modèle conforme. ",
    "Přístroj funguje spolehlivě, návod je však příliš stručný. ", "배송이 빠르고 포장이 꼼꼼했습니다. ",
    "Ürün açıklamaya uygun, kargo çok hızlıydı. ",
    "Die Lieferung kam spät, das Gerät läuft aber schön leise. ",
]


@dataclass(frozen=True)
class Size:
    """Every file is about as large as one of so many orders."""
    build: Path
    orders: int


def one_percent() -> int:
    """Of the orders in the current folder, which is named for their number."""
    return int(Path.cwd().name) // 100


def draw(salt: int, below: int) -> str:
    """SQL for a whole number that depends only on the row `i` and the salt."""
    return f"(hash(i * 1009 + {salt}) % {max(below, 1)})::bigint"


def share(salt: int) -> str:
    return f"(hash(i * 1009 + {salt}) / 18446744073709551616.0)"


def pick(salt: int, choices: list[str]) -> str:
    return f"{choices}[1 + {draw(salt, len(choices))}]"


def from_query(columns: str, rows: int, to: Path) -> None:
    with duckdb.connect() as database:
        database.execute("set enable_progress_bar = false")
        database.execute(f"copy (select {columns} from range({rows}) numbers(i)) to '{to}' (format csv)")


def wide(size: Size, to: Path) -> None:
    kinds: list[Callable[[int], str]] = [
        lambda n: draw(n, 100_000), lambda n: f"({draw(n, 100_000)} / 100)::decimal(9, 2)",
        lambda n: pick(n, ["north", "south", "east", "west", "centre"]), lambda n: f"nullif({draw(n, 4)}, 0)"]
    from_query(", ".join(f"{kinds[n % 4](n)} as c{n}" for n in range(WIDE_COLUMNS)), size.orders // 24, to)


def reviews(size: Size, to: Path) -> None:
    body = " || ".join(f"repeat({pick(n, SENTENCES)}, {draw(n + 50, 3)})" for n in range(10))
    from_query(f"i + 1 as id, {pick(20, ['Київ', 'Αθήνα', '東京', 'Orléans', 'Plzeň', '서울'])} as city, "
               f"1 + {draw(21, 5)} as stars, trim({pick(22, SENTENCES)} || {body}) as body",
               size.orders // 8, to)


def readings(size: Size, to: Path) -> None:
    from_query(f"i + 1 as id, {draw(0, 1000)} as sensor, {share(1)} as p, {share(2)} * 360 - 180 as x, "
               f"{share(3)} * 180 - 90 as y, -ln({share(4)}) * 1000 as z, {share(5)} / 1000 as drift",
               size.orders * 9 // 10, to)


def account(number: str) -> str:
    return f"md5(({number})::text)::uuid"


def events(size: Size, to: Path) -> None:
    from_query(f"i + 1 as id, {account(draw(0, size.orders // 10))} as account, "
               f"'user.' || {draw(1, size.orders // 5)} || '@example.org' as email, "
               f"floor(pow({size.orders // 5}, pow({share(2)}, 2)))::bigint as page, "
               f"{pick(3, ['view', 'click', 'search', 'purchase'])} as action, {draw(4, 5000)} as duration, "
               f"date '2024-01-01' + {draw(5, 366)}::int as day", size.orders * 11 // 10, to)


def accounts(size: Size, to: Path) -> None:
    from_query(f"{account('i')} as account, {pick(0, ['free', 'team', 'business'])} as plan",
               size.orders // 10, to)


def pages(size: Size, to: Path) -> None:
    from_query(f"i + 1 as page, 'Section ' || {draw(0, 40)} as section", size.orders // 5, to)


def european(size: Size, to: Path) -> None:
    orders = pl.scan_csv(need(size, "orders.csv"), infer_schema=False)
    orders.with_columns(pl.col("price", "discount").str.replace(".", ",", literal=True)).sink_csv(
        to, separator=";", quote_style="always", line_terminator="\r\n")


def parts(size: Size, to: Path) -> None:
    to.mkdir(exist_ok=True)
    orders = pl.read_csv(need(size, "orders.csv"), infer_schema=False)
    for number, part in enumerate(orders.iter_slices(ROWS_A_PART)):
        part.write_csv(to / f"{number:06}.csv")


def tenth(size: Size, to: Path) -> None:
    with open(need(size, "orders.csv"), newline="", encoding="utf-8") as source, \
            open(to, "w", newline="", encoding="utf-8") as target:
        rows = csv.reader(source)
        csv.writer(target, lineterminator="\n").writerows(next(rows) for _ in range(size.orders // 10 + 1))


def gzipped(size: Size, to: Path) -> None:
    with open(need(size, "orders.csv"), "rb") as source, gzip.open(to, "wb", 4) as target:
        shutil.copyfileobj(source, target)


def zstd(size: Size, to: Path) -> None:
    duckdb.execute(f"copy (from read_csv('{need(size, 'orders.csv')}', all_varchar = true)) to '{to}' "
                   "(format csv, compression zstd)")


def by_riffle(source: str, writer: Callable[[Path], dict[str, str]]) -> Callable[[Size, Path], None]:
    def convert(size: Size, to: Path) -> None:
        steps = [{"id": "in", "type": "read-csv", "path": need(size, source)},
                 {"id": "out", "from": "in"} | writer(to)]
        Path("input.riffle").write_text(json.dumps({"riffle": 1, "steps": steps}))
        subprocess.run([size.build / "app/riffle", "run", "input.riffle"], check=True, capture_output=True)
    return convert


MAKERS: dict[str, Callable[[Size, Path], None]] = {
    "wide.csv": wide, "reviews.csv": reviews, "readings.csv": readings, "events.csv": events,
    "accounts.csv": accounts, "pages.csv": pages, "european.csv": european, "parts": parts,
    "tenth.csv": tenth, "orders.csv.gz": gzipped, "orders.csv.zst": zstd,
    "orders.jsonl": by_riffle("orders.csv", lambda to: {"type": "write-json", "path": str(to)}),
    "orders.json": by_riffle("orders.csv", lambda to: {"type": "write-json", "path": str(to)}),
    "tenth.xlsx": by_riffle("tenth.csv", lambda to: {"type": "write-excel", "path": str(to)}),
    "tenth.db": by_riffle("tenth.csv",
                          lambda to: {"type": "write-database", "url": f"sqlite:{to}", "table": "orders"}),
}


def need(size: Size, path: str) -> str:
    """Makes what `path` names, which gets its name only once it is whole, and returns `path`."""
    name = Path(path).parts[0]
    if Path(name).exists():
        return path
    if name in ("orders.csv", "customers.csv"):
        subprocess.run([size.build / "tests/bench/generate", ".", str(size.orders)], check=True)
    else:
        unfinished = Path(f"unfinished-{name}")
        MAKERS[name](size, unfinished)
        unfinished.rename(name)
    return path
