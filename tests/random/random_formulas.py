"""Random formulas that fit a table's columns. In a template, {number} stands for any formula of that type."""
import re

from random_tables import PLAIN

TEMPLATES = {
    "number": [
        "({number} + {number})", "({number} - {number})", "({number} * {number})", "({number} / {number})",
        "({number} % 3)", "(- {number})", "abs({number})", "round({number}, 1)", "floor({number})",
        "sqrt({number})", "power({number}, 2)", "row_sum({number}, {number})", "row_avg({number}, {number})",
        "length({text})", "to_number({text})", "year({date})", "weekday({date})", "hour({datetime})",
        "({date} - {date})", "date_diff('month', {date}, {date})",
    ],
    "text": [
        "({text} || {any})", "upper({text})", "lower({text})", "proper({text})", "trim({text})",
        "left({text}, 2)", "substr({text}, 2, 3)", "replace({text}, 'a', 'ää')", "lpad({text}, 6, '*')",
        "split_part({text}, '-', 2)", "regex_extract({text}, '[a-z]+')", "regex_replace({text}, '\\s+', '_')",
        "to_text({any})", "format_date({date}, '%d/%m/%Y')",
    ],
    "boolean": [
        "({same} = {same})", "({same} <> {same})", "({number} > {number})", "({number} <= {number})",
        "({text} < {text})", "({date} >= {date})", "({datetime} < {datetime})", "({any} is null)",
        "({any} is not null)", "({number} between 0 and 100)", "({same} in ({same}, {same}, null))",
        "({text} not in ('tea', 'jam'))", "({text} like '%a%')", "({text} ilike 't_a')",
        "contains({text}, 'e')", "is_mismatched({column})", "({boolean} and {boolean})",
        "({boolean} or {boolean})", "({boolean} or {boolean})", "(not {boolean})",
    ],
    "date": ["({date} + 30)", "({date} + interval '1 month')", "date_trunc('month', {date})",
             "to_date({text})"],
    "datetime": ["date_trunc('day', {datetime})", "({datetime} + interval '7 days')"],
}
# For every type, which {own} stands for.
CHOICES = ["if({boolean}, {own}, {own})", "coalesce({own}, {own})", "nullif({own}, {own})",
           "case when {boolean} then {own} end"]

AGGREGATES = [
    ("number", "count(*)"), ("number", "count({any})"), ("number", "count_distinct({any})"),
    ("number", "sum({number})"), ("number", "avg({number})"), ("number", "median({number})"),
    ("number", "stddev({number})"), ("number", "min({number})"), ("number", "max({number})"),
    ("number", "sum({number}) / count(*)"), ("number", "last({number})"), ("text", "min({text})"),
    ("text", "first({text})"), ("text", "left(string_agg({text}, '; '), 300)"), ("date", "max({date})"),
    ("datetime", "min({datetime})"), ("boolean", "count(*) > 1"),
]
WINDOW_FUNCTIONS = [
    ("number", "row_number()"), ("number", "rank()"), ("number", "dense_rank()"), ("text", "lag({text})"),
    ("number", "lead({number}, 2)"), ("date", "lag({date}, 3)"), ("number", "running_sum({number})"),
    ("number", "{number} - lag({number})"), ("number", "{number} - avg({number})"),
]


def literal(random, kind):
    value = random.choice(PLAIN[kind])
    spellings = {"text": "'{}'", "date": "date '{}'", "datetime": "to_datetime('{}')"}
    return spellings.get(kind, "{}").format(value)


def fill(random, columns, template, depth, own=None):
    """`columns` has the types by name; "any" is one that is not known."""
    same = random.choice([kind for kind in columns.values() if kind != "any"] or ["text"])

    def replacement(match):
        kind = match[1]
        if kind == "column" or (kind == "any" and random.random() < 0.7):
            return f"[{random.choice(list(columns))}]"
        return random_formula(random, columns, {"own": own, "same": same, "any": same}.get(kind, kind), depth)

    return re.sub(r"\{(\w+)\}", replacement, template)


def random_formula(random, columns, kind, depth):
    if depth > 0 and random.random() < 0.6:
        return fill(random, columns, random.choice(TEMPLATES[kind] + CHOICES), depth - 1, kind)
    names = [name for name in columns if columns[name] == kind]
    return f"[{random.choice(names)}]" if names and random.random() < 0.8 else literal(random, kind)


def random_condition(random, columns):
    """Often a test of one column, as those are the ones that the planner can move furthest."""
    if random.random() < 0.6:
        name = random.choice(list(columns))
        columns = {name: columns[name]}
        if columns[name] != "any" and random.random() < 0.7:
            operator = random.choice(["=", "<>", "<>", "<>"] + ["<", ">="] * (columns[name] != "boolean"))
            return f"[{name}] {operator} {literal(random, columns[name])}"
    while True:
        condition = fill(random, columns, random.choice(TEMPLATES["boolean"]), random.randrange(2))
        if any(f"[{name}]" in condition for name in columns) or random.random() < 0.1:
            return condition
