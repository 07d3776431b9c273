import gzip
import json
import random

import pytest
from harness import reader, step, writer


def prepare(riffle, text, output=writer(), **settings):
    riffle.write("in.json", text)
    riffle.flow(step("read-json", "in", **{"path": "in.json"} | settings), output)


def read(riffle, text, **settings):
    prepare(riffle, text, **settings)
    riffle.run()
    return riffle.lines()


ROWS = [{"a": 1, "b": None}, {"b": {"c": "x", "d": {"e": True}}, "f": [1, {"g": "] \""}]}]
LINES = "".join(json.dumps(row) + "\n" for row in ROWS)


@pytest.mark.parametrize("text", [
    LINES, "\ufeff\r\n" + LINES.replace("\n", "\r\n\r\n"), LINES.replace("\n", ""), json.dumps(ROWS),
    json.dumps(ROWS, indent=2), gzip.compress(LINES.encode())], ids=range(6))
def test_layouts(riffle, text):
    assert read(riffle, text) == ["a,b.c,b.d.e,f", "1,,,", ',x,true,"[1,{""g"":""] \\""""}]"']


def test_types(riffle):
    text = '{"n": 123456789012345678901234, "e": 12E3, "s": "12", "t": "true", "d": "2024-03-15", "p": 1.50}'
    assert read(riffle, text)[1] == "123456789012345678901234,12000,12,true,2024-03-15,1.50"
    assert [column["type"] for column in riffle.command("show", "in.json", "--json").json["columns"]] == [
        "number", "number", "text", "text", "date", "number"]
    assert read(riffle, '{"a": "007", "b": "-", "c": "02/03/2024"}', types={"a": "number"},
                empty_values=["-"], date_order="dmy")[1] == "7,,2024-03-02"


@pytest.mark.parametrize("array", [False, True])
def test_many_blocks_agree_with_python(riffle, array):
    draw = random.Random(1)
    pieces = ["x", "é", "😀", '"', "\\", "\n", "}\n{", "]", "[{", "\x01", " " * 20]
    rows = [{key: "".join(draw.choices(pieces, k=draw.randrange(5))) for key in draw.sample('ab"é', 3)}
            | {"n": index} for index in range(20000)] + [{"late": 1}]
    lines = [json.dumps(row, ensure_ascii=draw.random() < 0.5) for row in rows]
    text = f"[{','.join(lines)}]" if array else "\n".join(lines)
    prepare(riffle, text, step("write-json", path="out.json"))
    riffle.run()
    found = json.loads(riffle.text("out.json"))
    assert [{key: value for key, value in row.items() if value is not None} for row in found] == rows


GOOD = '{"a": 1}\n'


@pytest.mark.parametrize("text, words", [
    (GOOD * 50000 + '{"a": 01}\n' + GOOD, ["line 50001"]), (GOOD + '{"a": 1\n' + GOOD, ["line 3"]),
    (GOOD + '{"a": "x', ["line 2", "cut off"]), ("[" + GOOD, ["never closed"]), (f"[{GOOD},]", ["line 2"]),
    (f"[{GOOD}{GOOD}]", ["comma"]), (f"[{GOOD}] x", ["after the end"]), ("[1, 2]", ["object"]),
    (GOOD + '{"a": NaN}', ["line 2", "NaN"]), (GOOD + '{"a": 1, "a": 2}', ["line 2", "twice"]),
    (GOOD + '{"a": "\\ud83d!"}', ["line 2", "half"]), (b'{"a": 1}\n{"a": "\xe9"}', ["line 2", "encoding"]),
    (GOOD.encode("utf-16"), ["encoding"]), ('{"a":' + "[" * 200 + "]" * 200 + "}", ["200"]), ("", ["empty"])],
    ids=range(15))
def test_refusals(riffle, text, words):
    prepare(riffle, text)
    riffle.run_fails("in.json", *words)


def test_deepest_nesting(riffle):
    assert read(riffle, '{"a":' * 200 + "1" + "}" * 200) == [".".join("a" * 200), "1"]


def test_writing(riffle):
    riffle.write("in.csv", ["n,day,ok", "1.50,2024-03-15,TRUE", "oops,,"])
    riffle.flow(reader(types={"n": "number"}), step("write-json", path="out.jsonl"),
                step("filter", where="false"), step("write-json", path="none.json"))
    riffle.run()
    assert riffle.lines("out.jsonl") == ['{"n":1.50,"day":"2024-03-15","ok":true}',
                                         '{"n":"oops","day":null,"ok":null}']
    assert riffle.text("none.json") == "[]\n"


def test_empty_text_is_null_in_a_column_of_another_type(riffle):
    full = '{"n":1,"day":"2024-03-15","ok":true,"word":"x"}'
    prepare(riffle, '{"n":"","day":"","ok":"","word":""}\n' + full, step("write-json", path="out.jsonl"),
            types={"n": "number", "day": "date", "ok": "boolean"})
    riffle.run()
    assert riffle.lines("out.jsonl") == ['{"n":null,"day":null,"ok":null,"word":""}', full]


def test_lines_are_added_to(riffle):
    log = riffle.write("in.csv", ["n", "1"])
    riffle.flow(reader(incremental=True), step("write-json", path="out.jsonl"))
    riffle.run()
    with open(log, "a") as file:
        file.write("2\n")
    assert riffle.run().step("in")["rows_out"] == 1
    assert riffle.lines("out.jsonl") == ['{"n":1}', '{"n":2}']


def test_one_large_file_read_in_several_ways(riffle):
    riffle.write("in.json", f'{{"n": "01", "pad": "{"x" * 100000}"}}\n' * 110)
    ways = {"a": {}, "b": {}, "c": {"types": {"n": "number"}}}
    riffle.flow(*(each for id, settings in ways.items() for each in (
        step("read-json", id, path="in.json", **settings), step("select", keep=["n"]),
        writer(f"{id}-out"))))
    riffle.run()
    assert [riffle.lines(f"{id}-out.csv")[1:] for id in ways] == [["01"] * 110, ["01"] * 110, ["1"] * 110]
