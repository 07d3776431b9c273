import pytest

from harness import formulas, step, writer


@pytest.fixture
def shop(riffle):
    riffle.flow(
        *riffle.tables(orders=["id,who,amount", "1,a,5", "2,b,0", "3,a,7", "4,c,1", "5,a,7"],
                       people=["who,team", "b,red", "a,blue", "a,green", "z,red"]),
        step("filter", "paid", "orders", where="amount > 0"),
        step("dedupe", keys=["who", "amount"]),
        step("join", source=["dedupe", "people"], on=["who"]),
        step("sort", by=[{"column": "id", "descending": True}]), writer("all"),
        step("group", by=["team"], columns=formulas(total="sum(amount)")), writer())
    return riffle


def trace(riffle, *arguments):
    return riffle.command("trace", "flow.riffle", *arguments, "--json").json


def lines(stops):
    return {stop["step"]: [each["line"] for each in stop["lines"]] for stop in stops if "lines" in stop}


def test_a_joined_row_leads_to_one_line_of_each_side(shop):
    assert shop.command("preview", "flow.riffle", "sort").lines[3] == "3,a,7,green"
    stops = trace(shop, "sort", "--row", 3)
    assert lines(stops) == {"orders": [4], "people": [4]}
    assert {stop["step"] for stop in stops} == {"orders", "paid", "dedupe", "people", "join", "sort"}


def test_a_total_leads_to_the_rows_behind_it(shop):
    assert shop.command("preview", "flow.riffle", "out").lines[2] == "blue,12"
    assert lines(trace(shop, "out", "--row", 2)) == {"orders": [2, 4], "people": [3]}
    assert lines(trace(shop, "group", "--row", 1)) == {"orders": [5]}


def test_another_port(shop):
    assert lines(trace(shop, "join.right_only", "--row", 2)) == {"people": [5]}


def test_a_sample_still_knows_its_lines(shop):
    shop.command("sample", "flow.riffle", "dedupe", "--kind", "filter", "--where", "id = 4")
    assert lines(trace(shop, "sort", "--row", 1)) == {"dedupe": [5]}


@pytest.mark.parametrize("source, line, last, dropped", [
    ("orders", 3, "paid", True), ("orders", 6, "dedupe", True), ("orders", 2, "group", False),
    ("people", 5, "join", True), ("people", 3, "join", False),
])
def test_which_step_dropped_a_source_row(shop, source, line, last, dropped):
    stop = trace(shop, source, "--line", line)[-1]
    assert (stop["step"], "dropped" in stop) == (last, dropped)
    assert not (shop.folder / "out.csv").exists()


def test_the_text_form_and_mistakes(shop):
    assert "join: It becomes 2 rows" in shop.command("trace", "flow.riffle", "orders", "--line", 2).lines
    shop.command("trace", "flow.riffle", "orders", "--line", 1, status=1).says("line 1")
    shop.command("trace", "flow.riffle", "sort", "--row", 99, status=1).says("no row 99")
    shop.command("trace", "flow.riffle", "sort", status=2).says("--row")
