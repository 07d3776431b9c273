"""The reference's examples of aggregate and window functions give what it says. The engine's own tests
evaluate the other examples."""
import re

from harness import formulas, step


def examples(riffle, family):
    """The table that they are over, the examples as named formulas, and their results by name."""
    page = riffle.command("reference", "functions").stdout
    cells = re.search(r"with the cells ([\d, ]+),", page)[1].split(", ")
    section = page.split(f"\n## {family}\n")[1].split("\n## ")[0]
    found = re.findall(r"^\| `(\w+).*\| `(.*)` \| (.*) \|$", section, re.MULTILINE)
    assert len(found) == section.count("\n| `") > 0
    return (["x", *cells], formulas(**{name: example for name, example, _ in found}),
            {name: result for name, _, result in found})


def test_aggregate_examples(riffle):
    table, columns, results = examples(riffle, "Aggregate")
    riffle.apply(table, step("group", columns=columns))
    assert riffle.rows() == [results]


def test_window_examples(riffle):
    table, columns, results = examples(riffle, "Window")
    riffle.apply(table, step("window", order=["x"], columns=columns))
    assert {name: ", ".join(row[name] or "empty" for row in riffle.rows()) for name in results} == results
