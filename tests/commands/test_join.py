import pytest
from harness import formulas, step, writer

ORDERS = ["item,order", "7,a", "8,b", ",c", "7.0,d"]
STOCK = ["item,shelf", "9,w", "7,x", ",y", "7,z"]


def join(riffle, left, right, *after, **settings):
    riffle.flow(*riffle.tables(left=left, right=right), step("join", source=["left", "right"], **settings),
                *after, writer())
    riffle.run()
    return riffle.lines()


@pytest.mark.parametrize("kind, rows", [
    ("inner", "7,a,x 7,a,z 7.0,d,x 7.0,d,z"),
    ("left", "7,a,x 7,a,z 8,b, ,c, 7.0,d,x 7.0,d,z"),
    ("right", "7,a,x 7,a,z 7.0,d,x 7.0,d,z 9,,w ,,y"),
    ("full", "7,a,x 7,a,z 8,b, ,c, 7.0,d,x 7.0,d,z 9,,w ,,y"),
    ("semi", "7,a 7.0,d"),
    ("anti", "8,b ,c"),
])
def test_each_kind_has_the_same_unmatched_ports(riffle, kind, rows):
    assert join(riffle, ORDERS, STOCK, on=["item"], kind=kind)[1:] == rows.split()
    ports = [writer(port, f"join.{port}") for port in ("left_only", "right_only")]
    assert join(riffle, ORDERS, STOCK, *ports, on=["item"], kind=kind)[1:] == rows.split()
    assert riffle.lines("left_only.csv") == ["item,order", "8,b", ",c"]
    assert riffle.lines("right_only.csv") == ["item,shelf", "9,w", ",y"]


def test_only_the_unmatched_ports_are_linked(riffle):
    riffle.flow(*riffle.tables(left=ORDERS, right=STOCK),
                step("join", source=["left", "right"], on=["item"], kind="full"),
                writer(source="join.right_only"))
    riffle.run()
    assert riffle.lines() == ["item,shelf", "9,w", ",y"]


def test_long_rows_that_repeat(riffle):
    note = "x" * 300_000
    assert join(riffle, ["k,a", f"1,{note}", "2,b"], ["k,n", *(f"1,{n}" for n in range(40))], on=["k"]) == [
        "k,a,n", *(f"1,{note},{n}" for n in range(40)), "2,b,"]


def test_cross(riffle):
    assert join(riffle, ["a", "1", "2"], ["a", "x", "y"], kind="cross") == [
        "a,a_right", "1,x", "1,y", "2,x", "2,y"]
    assert join(riffle, ["a", "1"], ["b"], kind="cross") == ["a,b"]


def test_a_limit_ends_a_huge_product(riffle):
    numbers = ["n", *range(200_000)]
    assert join(riffle, numbers, numbers, step("limit", rows=2), kind="cross") == ["n,n_right", "0,0", "0,1"]


def test_a_key_with_an_empty_part_matches_nothing(riffle):
    assert join(riffle, ["a,b", "x,1", "x,", "y,1"], ["b,c,v", "1,x,p", ",x,q"],
                on=[{"left": "a", "right": "c"}, "b"]) == ["a,b,v", "x,1,p", "x,,", "y,1,"]


def test_ignore_case(riffle):
    left, right = ["city", "KÖLN", "Koln"], ["city,code", "Köln,50"]
    assert join(riffle, left, right, on=["city"])[1:] == ["KÖLN,", "Koln,"]
    assert join(riffle, left, right, on=["city"], ignore_case=True)[1:] == ["KÖLN,50", "Koln,"]


def test_keys_of_different_types_meet_as_written_and_lose_nothing(riffle):
    assert join(riffle, ["id", "12", "7"], ["id,part", "007,nut", "12,bolt", "B2,pin"], on=["id"],
                kind="full") == ["id,part", "12,bolt", "7,", "007,nut", "B2,pin"]


def test_only_names_that_clash_change(riffle):
    assert join(riffle, ["k,v", "1,a"], ["k,v,v_right", "1,b,c"], on=["k"]) == [
        "k,v,v_right_right,v_right", "1,a,b,c"]


@pytest.mark.parametrize("kind", ["inner", "left", "right", "full"])
@pytest.mark.parametrize("column, position", [("order", 1), ("shelf", 2), ("item", 0)])
def test_a_later_filter_drops_only_its_own_rows(riffle, kind, column, position):
    header, *rows = join(riffle, ORDERS, STOCK, on=["item"], kind=kind)
    only_empty = step("filter", where=f"[{column}] is null")
    assert join(riffle, ORDERS, STOCK, only_empty, on=["item"], kind=kind) == [
        header, *(row for row in rows if not row.split(",")[position])]


def test_an_unmatched_right_row_keeps_its_source_line(riffle):
    riffle.flow(*riffle.tables(left=["k", "1"], right=["k,n", "1,5", "2,0"]),
                step("join", source=["left", "right"], on=["k"], kind="full"),
                step("formula", columns=formulas(share="1 / n")), writer())
    riffle.run_fails("right.csv", "line 3")


def test_bad_settings(riffle):
    sources = riffle.tables(left=ORDERS, right=STOCK)
    riffle.flow(*sources, step("join", source=["left", "right"]), writer())
    riffle.run_fails("Match on")
    riffle.flow(*sources, step("join", source=["left", "right"], on=["order"]), writer())
    riffle.run_fails("Right", "“order”")
