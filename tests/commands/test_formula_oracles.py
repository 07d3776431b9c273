"""Formulas over seeded random cells give what Python's own libraries give."""
import csv
import datetime
import decimal
import io
import random
import re
import sys
import unicodedata
from decimal import Decimal

import pytest

from harness import formulas, step

EXACT = decimal.Context(prec=3000)
LIMIT = Decimal("1e308")


def table(header, rows):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()


def compute(riffle, types, rows, expression):
    riffle.apply(table(types, rows), step("formula", columns=formulas(result=expression), on_error="empty"),
                 types=types)
    return [row["result"] for row in riffle.rows()]


def assert_agree(rows, results, expected):
    assert len(results) == len(rows)
    wrong = [(row, got, wanted) for row, got, wanted in zip(rows, results, expected) if got != wanted]
    assert wrong[:3] == []


def random_number(draw):
    digits = draw.choice([1, 2, 3, 5, 9, 10, 17, 18, 18, 25])
    coefficient = draw.choice([draw.randrange(10**digits), 10**digits - 1, 5 * 10**(digits - 1)])
    places = draw.choice([0, 0, 1, 2, 2, draw.randrange(40), draw.randrange(-280, 340)])
    return plain(Decimal(draw.choice([1, 1, -1]) * coefficient).scaleb(-places))


def plain(number):
    return format(number if number else number.copy_abs(), "f")


def written(number, digits=18, reduced=False):
    """As Riffle writes an exact result, which is nothing past its range."""
    if number.adjusted() - digits + 1 < -350 and number.as_tuple().exponent < -350:
        number = number.quantize(Decimal("1e-350"))
    number = decimal.Context(prec=digits).create_decimal(number)
    return "" if abs(number) > LIMIT else plain(number.normalize() if reduced else number)


def rounded(number, places, rounding=decimal.ROUND_HALF_UP):
    return plain(number.quantize(Decimal(1).scaleb(-places), rounding))


ARITHMETIC = {
    "a + b": lambda a, b: written(a + b),
    "a - b": lambda a, b: written(a - b),
    "a * b": lambda a, b: written(a * b),
    "a / b": lambda a, b: written(a / b, reduced=True) if b else "",
    "a % b": lambda a, b: written(a % b) if b else "",
    "a <= b": lambda a, b: str(a <= b).lower(),
    "round(a, 2)": lambda a, b: rounded(a, 2),
    "round(a, 21)": lambda a, b: rounded(a, 21),
    "round(a, -3)": lambda a, b: rounded(a, -3),
    "floor(a)": lambda a, b: rounded(a, 0, decimal.ROUND_FLOOR),
    "ceil(a)": lambda a, b: rounded(a, 0, decimal.ROUND_CEILING),
    "row_sum(a, b, b, -a)": lambda a, b: written(a + b + b - a),
    "row_avg(a, b, b)": lambda a, b: written((a + b + b) / 3, reduced=True),
    "power(a, 3)": lambda a, b: written(a * a * a),
}


@pytest.fixture(autouse=True)
def exact_arithmetic():
    with decimal.localcontext(EXACT):
        yield


@pytest.mark.parametrize("expression", ARITHMETIC)
def test_arithmetic(riffle, expression):
    draw = random.Random(expression)
    rows = [(random_number(draw), random_number(draw)) for _ in range(4000)]
    # One number of over 18 digits takes its whole batch off the quick path.
    short = [row for row in rows if all(len(cell.lstrip("-0.").replace(".", "")) <= 18 for cell in row)]
    for cells in (rows, short):
        assert_agree(cells, compute(riffle, {"a": "number", "b": "number"}, cells, expression),
                     [ARITHMETIC[expression](Decimal(a), Decimal(b)) for a, b in cells])


@pytest.mark.parametrize("expression, function", [
    ("sqrt(a)", Decimal.sqrt), ("ln(a)", Decimal.ln), ("log10(a)", Decimal.log10), ("exp(a)", Decimal.exp),
    ("power(a, 0.37)", lambda a: a ** Decimal("0.37")),
])
def test_fifteen_digits(riffle, expression, function):
    draw = random.Random(expression)
    rows = [(plain(Decimal(draw.randrange(1, 10**7)).scaleb(-draw.randrange(5, 12))),) for _ in range(1000)]
    results = compute(riffle, {"a": "number"}, rows, expression)
    with decimal.localcontext(decimal.Context(prec=40)):
        for (cell,), result in zip(rows, results, strict=True):
            exact = function(Decimal(cell))
            # Within a hair of a tie, either neighbour will do.
            assert result in {written(exact * (1 + hair * Decimal("1e-17")), 15, reduced=True)
                              for hair in (-1, 1)}, cell


@pytest.mark.parametrize("digits", [4, 12, 18])
def test_natural_logarithms_of_any_size(riffle, digits):
    draw = random.Random(digits)
    rows = [(plain(Decimal(draw.randrange(1, 10**digits)).scaleb(-draw.randrange(19))),) for _ in range(8000)]
    with decimal.localcontext(decimal.Context(prec=40)):
        for (cell,), result in zip(rows, compute(riffle, {"a": "number"}, rows, "ln(a)"), strict=True):
            assert result in {written(Decimal(cell).ln() * (1 + hair * Decimal("4e-19")), 15, reduced=True)
                              for hair in (-1, 1)}, cell


def test_totals_round_once(riffle):
    draw = random.Random(5)
    groups = [[random_number(draw) for _ in range(draw.randrange(2, 7))] for _ in range(500)]
    riffle.apply(table(["key", "v"], [(key, cell) for key, cells in enumerate(groups) for cell in cells]),
                 step("group", by=["key"], columns=formulas(sum="sum(v)", avg="avg(v)", sd="stddev(v)")),
                 types={"v": "number"})
    expected = []
    for cells in groups:
        numbers = [Decimal(cell) for cell in cells]
        total, count = sum(numbers), len(numbers)
        variance = (count * sum(n * n for n in numbers) - total * total) / (count * (count - 1))
        expected.append((written(total), written(total / count, reduced=True),
                         written(variance.sqrt(), 15, reduced=True)))
    assert_agree(groups, [(row["sum"], row["avg"], row["sd"]) for row in riffle.rows()], expected)


@pytest.mark.parametrize("function", ["upper", "lower"])
def test_case_of_every_letter(riffle, function):
    # Letters as old as Unicode 3.2 are known to every version of both Python and GLib.
    known = unicodedata.ucd_3_2_0.category
    letters = [letter for letter in map(chr, range(sys.maxunicode)) if known(letter) in ("Lu", "Ll", "Lt")]
    rows = [(f"i{letter}I",) for letter in letters]
    assert_agree(rows, compute(riffle, {"s": "text"}, rows, f"{function}(s)"),
                 [getattr(cell, function)() for cell, in rows])


@pytest.mark.parametrize("operator, flags", [("like", 0), ("ilike", re.IGNORECASE)])
def test_like(riffle, operator, flags):
    draw = random.Random(operator)

    def word(letters):
        return "<" * draw.randrange(2) + "".join(draw.choices(letters, k=draw.randrange(1, 7)))

    rows = [(word("aaAéÉ😀"), word("aéÉ%%_")) for _ in range(5000)]
    assert_agree(rows, compute(riffle, {"s": "text", "p": "text"}, rows, f"s {operator} p"),
                 [str(bool(re.fullmatch(p.replace("%", ".*").replace("_", "."), s, flags))).lower()
                  for s, p in rows])


def test_calendar(riffle):
    draw = random.Random(9)
    start = datetime.datetime(1000, 2, 1)
    times = [start + datetime.timedelta(seconds=draw.randrange(8990 * 365 * 86400)) for _ in range(5000)]
    rows = [(str(time),) for time in times]
    readable = "%a %d %B %Y %j %I:%M:%S %p"
    results = compute(riffle, {"t": "datetime"}, rows,
                      f"format_date(t, '{readable} %G %V %u|') || date_trunc('week', to_date(t)) || '|'"
                      f" || to_datetime(format_date(t, '{readable}'), '{readable}')")
    assert_agree(rows, results, [
        f"{time:{readable} %G %V %u}|{time.date() - datetime.timedelta(time.weekday())}|{time}"
        for time in times])


@pytest.mark.parametrize("zone, offset", [("Asia/Kolkata", "+0530"), ("UTC", "+0000")])
def test_only_the_clock_follows_the_time_zone(riffle, zone, offset):
    riffle.chain(["t", "2024-01-31 23:30:00"], step("formula", columns=formulas(
        here="format_date(now(), '%z')", there="at_zone(t, 'America/New_York')", day="day(t)")))
    riffle.run(environment={"TZ": zone})
    assert riffle.lines()[1] == f"2024-01-31 23:30:00,{offset},2024-01-31T18:30:00-05:00,31"


def test_roots_and_extremes_of_any_numbers(riffle):
    draw = random.Random(15)
    rows = [(random_number(draw), draw.choice(["", *[random_number(draw)] * 9])) for _ in range(4000)]
    rows = [(a.lstrip("-"), b) for a, b in rows if len((a + b).replace(".", "").strip("-0")) <= 18
            and all(abs(Decimal(cell or 0)) < Decimal("1e18") for cell in (a, b))]
    rows += [(str(root * root + step), "") for root in (10**8, 10**9 - 1, 316227766) for step in (-1, 0, 1)]
    types = {"a": "number", "b": "number"}
    assert_agree(rows, compute(riffle, types, rows, "sqrt(a)"),
                 [written(Decimal(a).sqrt(decimal.Context(prec=60)), 15, reduced=True) for a, b in rows])
    assert_agree(rows, compute(riffle, types, rows, "least(b, a, 5.0)"),
                 [min(filter(None, [b, a, "5.0"]), key=Decimal) for a, b in rows])
