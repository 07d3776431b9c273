"""Random tables whose cells are as awkward as real ones get."""
import csv
import io

PLAIN = {
    "number": ["0", "1", "1.0", "1.00", "2", "3", "-1", "-2.5", "0.10", "7", "12", "100", "250.75"],
    "text": ["tea", "Tea", "TEA", "jam", "oil", "red tea", "a-b-c", "b", "12", "NA"],
    "date": ["2024-01-31", "2024-02-29", "2023-12-31", "2024-03-01", "2021-01-03"],
    "datetime": ["2024-01-31 14:05:00", "2024-01-31 00:00:00", "2023-06-30 23:59:59"],
    "boolean": ["true", "false"],
}
AWKWARD = {
    "number": ["999999999999999999", "-999999999999999999", "0.000000000000000001", "123456789.123456789",
               "0.1234567890123456789012345", "-0", "-0.00", "4611686018.427387904", "99999999999999.9999",
               "0.00000000000000000000000000000125", " 5 "],
    "text": ["Größe", "GRÖSSE", "é", "e\u0301", "İstanbul", "ΟΔΟΣ", "日本語", "🙂 ok", 'a "quoted" word', '"',
             "one, two", "two\nlines", "cr\r\nlf", " padded ", " ", "-", "a--b", "%_", "007", "1.0", "true",
             "2024-01-31", "a long beginning that is shared 1", "a long beginning that is shared 2",
             "x" * 700],
    "date": ["0001-01-01", "9999-12-31", "1969-12-31", "1900-02-28"],
    "datetime": ["2024-01-31T23:30:00-05:00", "2024-02-01T04:30:00+00:00", "2024-02-01T10:00:00+05:30",
                 "2024-01-31 14:05:00.250", "2024-01-31T14:05:00", "1969-12-31 23:59:59.999999"],
    "boolean": ["TRUE", "False"],
}
MARKERS = ["NA", "n/a", "NULL", "NaN", "#N/A"]
MISMATCHES = ["unknown", "?", "12 kg", "2024-02-30", "zwölf", "a, b"]

# Tables share their names and mostly their types, so that unions line up and joins clash.
COLUMNS = {"id": "number", "amount": "number", "Unit price": "number", "item": "text", "größe": "text",
           "day": "date", "at": "datetime", "paid": "boolean"}


def spread_cell(random, kind):
    """One of many different values."""
    day = f"202{random.randrange(5)}-{random.randint(1, 12):02}-{random.randint(1, 28):02}"
    return {
        "number": f"{random.randint(-50, 300)}{random.choice(['', '', '.5', '.25'])}",
        "text": "".join(random.choices("abcAé -", k=random.randint(1, 12))),
        "date": day,
        "datetime": f"{day} {random.randrange(24):02}:{random.randrange(60):02}:00",
        "boolean": random.choice(PLAIN["boolean"]),
    }[kind]


def random_column(random, kind, n_rows):
    """Each sort of cell is either absent from a column or common, since clean columns take faster paths."""
    sorts = [
        (random.choice([0.01, 10, 10]), lambda: random.choice(PLAIN[kind])),
        (random.choice([0, 10]), lambda: spread_cell(random, kind)),
        (random.choice([0, 0, 0.2, 3]), lambda: random.choice(AWKWARD[kind])),
        (random.choice([0, 0.2, 3]), lambda: ""),
        (random.choice([0, 0, 0.5]), lambda: random.choice(MARKERS)),
        (random.choice([0, 0, 0, 0.4]), lambda: random.choice(MISMATCHES)),
    ]
    weights, makers = zip(*sorts)
    return [make() for make in random.choices(makers, weights, k=n_rows)]


def to_csv(random, names, rows):
    text = io.StringIO()
    quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(text, quoting=quoting, lineterminator=random.choice(["\n", "\r\n"])).writerows([names, *rows])
    return text.getvalue()


def random_table(random):
    """Its CSV, its columns' types by name, and its number of rows."""
    n_rows = random.choices([0, 1, 4, 20, 70, 150, 400, 3000], [2, 2, 3, 10, 15, 15, 10, 2])[0]
    names = ["id", *random.sample(list(COLUMNS)[1:], random.randint(2, len(COLUMNS) - 1))]
    types = {name: COLUMNS[name] if random.random() < 0.95 else random.choice(list(PLAIN)) for name in names}
    types["id"] = "number"
    columns = [range(n_rows), *(random_column(random, types[name], n_rows) for name in names[1:])]
    return to_csv(random, names, zip(*columns)), types, n_rows
