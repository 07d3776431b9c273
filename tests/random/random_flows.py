"""Random flows over every step type. The method add_TYPE makes one step."""
import json
from dataclasses import dataclass, replace
from itertools import count

from harness import step
from random_formulas import AGGREGATES, WINDOW_FUNCTIONS, fill, random_condition, random_formula
from random_tables import PLAIN, random_table

MOST_ROWS = 12_000
TRANSFORMS = {
    "filter": 3, "formula": 4, "join": 4, "union": 2, "group": 2, "sort": 2, "select": 2, "window": 2,
    "dedupe": 2, "lookup": 2,
    **dict.fromkeys(["route", "rename", "convert", "split", "clean", "fill", "limit", "pivot", "unpivot",
                     "sample", "profile", "check", "comment", "sql", "script", "subflow"], 1),
}


@dataclass(frozen=True)
class Port:
    link: str  # as "from" spells it
    columns: dict  # types by name, of those columns that are sure to be there
    rows: int  # at most


class RandomFlow:
    """`steps`, the `files` that they read (text by name), and the names of the `outputs` that they write."""

    def __init__(self, random):
        self.random = random
        self.numbers = count(1)
        self.steps = []
        self.files = {}
        self.outputs = []
        self.ports = []
        # No filter moves above a step with a linked extra port, so half the flows link few and end in one.
        self.for_planner = self.chance(0.5)

        for _ in range(random.randint(1, 3)):
            last = self.add_source()
        most_steps = 4 if self.for_planner else 8
        for kind in random.choices(list(TRANSFORMS), TRANSFORMS.values(), k=random.randint(1, most_steps)):
            if not self.for_planner and self.chance(0.25):
                self.add_output(last)
                last = random.choice(self.ports)
            last = getattr(self, f"add_{kind}")(last)
        self.add_output(self.add_movable_filter(last) if self.for_planner else last)

    def chance(self, probability):
        return self.random.random() < probability

    def name(self, stem):
        return f"{stem}{next(self.numbers)}"

    def some(self, names, least=1, most=3):
        names = list(names)
        return self.random.sample(names, min(len(names), self.random.randint(least, most)))

    def maybe(self, **settings):
        return {name: value for name, value in settings.items() if self.chance(0.35)}

    def text_column(self, port):
        texts = [name for name, kind in port.columns.items() if kind == "text"]
        return self.random.choice(texts or list(port.columns))

    def sort_keys(self, port):
        return [{"column": name, "descending": self.chance(0.5)} for name in self.some(port.columns)]

    def add(self, type, inputs, result, extra_ports=None, row_errors=False, **settings):
        """`result` and `extra_ports` (by name) say what the ports have; their links are set here."""
        id = self.name(type)
        links = [port.link for port in inputs]
        if row_errors:
            modes = ["stop", "empty", "empty"] + ([] if self.for_planner else ["reject"] * 3)
            settings["on_error"] = self.random.choice(modes)
        self.steps.append(step(type, id, links[0] if len(links) == 1 else links or None, **settings))

        if settings.get("on_error") == "reject":
            self.add_output(replace(inputs[0], link=f"{id}.errors"))
        for name, port in (extra_ports or {}).items():
            self.ports.append(replace(port, link=f"{id}.{name}"))
            if not self.for_planner and self.chance(0.4):
                self.add_output(self.ports[-1])
        self.ports.append(replace(result, link=id))
        return self.ports[-1]

    def add_output(self, port):
        type, suffix = ("write-json", ".jsonl") if self.chance(0.1) else ("write-csv", ".csv")
        self.outputs.append(self.name("out") + suffix)
        self.steps.append(step(type, self.name("write"), port.link, path=self.outputs[-1]))

    def add_source(self):
        text, types, n_rows = random_table(self.random)
        declared = {"types": types} if n_rows < 20 or self.chance(0.85) else {}
        if self.chance(0.1):
            return self.add("table", [], Port("", types if declared else dict.fromkeys(types, "any"), n_rows),
                            csv=text, **declared)
        path = self.name("in") + ".csv"
        self.files[path] = text
        return self.add("read-csv", [], Port("", types, n_rows), path=path, header=True, **declared)

    def add_filter(self, port):
        return self.add("filter", [port], port, {"rest": port}, row_errors=True,
                        where=random_condition(self.random, port.columns), **self.maybe(remove=True))

    def add_movable_filter(self, port):
        """Each of its conditions can move by itself, and some tell apart equal values such as 1 and 1.0."""
        conditions = [f"length(to_text([{name}])) % 4 <> {self.random.randrange(4)}" if self.chance(0.6) else
                      random_condition(self.random, {name: port.columns[name]})
                      for name in self.some(port.columns, 1, 4)]
        return self.add("filter", [port], port, row_errors=True, where=" and ".join(conditions))

    def add_route(self, port):
        routes = [{"name": name, "where": random_condition(self.random, port.columns)} for name in ("a", "b")]
        self.add("route", [port], port, dict.fromkeys(["a", "b", "rest"], port), row_errors=True,
                 routes=routes)
        self.ports.pop()
        return self.random.choice(self.ports[-3:])

    def add_check(self, port):
        return self.add("check", [port], port, row_errors=True,
                        expect=random_condition(self.random, port.columns))

    def add_comment(self, port):
        return self.add("comment", [port], port, note="A note")

    def add_limit(self, port):
        rows = self.random.choice([0, 1, 5, 30, 30, 100, 100, 300])
        return self.add("limit", [port], replace(port, rows=min(rows, port.rows)), rows=rows)

    def add_sample(self, port):
        algorithm = self.random.choice(["linear", "streamable", "strict", "stratified", "weighted"])
        classes = {"column": self.some(port.columns)[0]} if algorithm in ("stratified", "weighted") else {}
        return self.add("sample", [port], port, {"rest": port}, algorithm=algorithm, **classes,
                        fraction=self.random.choice([0.29, 0.5, 0.9, 1]), seed=self.random.randrange(1000))

    def add_dedupe(self, port):
        keys = {"keys": self.some(port.columns)} if self.chance(0.8) else {}
        return self.add("dedupe", [port], port, {"rest": port}, **keys)

    def add_sort(self, port):
        return self.add("sort", [port], port, by=self.sort_keys(port), **self.maybe(dictionary=True))

    def add_formula(self, port):
        columns = dict(port.columns)
        formulas = []
        for name in [self.name("new"), *self.some(columns, 0, 1)][::self.random.choice([1, -1])]:
            kind = self.random.choice([*PLAIN, "number", "text"])
            formulas.append({"name": name, "expr": random_formula(self.random, columns, kind, 3)})
            columns[name] = kind
        return self.add("formula", [port], replace(port, columns=columns), row_errors=True, columns=formulas)

    def add_select(self, port):
        kept = {name: port.columns[name] for name in self.some(port.columns, 1, 5)}
        dropped = [name for name in port.columns if name not in kept]
        settings = {"drop": dropped} if dropped and self.chance(0.5) else {"keep": list(kept)}
        return self.add("select", [port], replace(port, columns=kept), **settings)

    def add_rename(self, port):
        old = self.some(port.columns)
        swapped = len(old) > 1 and self.chance(0.4)
        names = dict(zip(old, old[1:] + old[:1] if swapped else [self.name("renamed") for _ in old]))
        columns = {names.get(name, name): kind for name, kind in port.columns.items()}
        return self.add("rename", [port], replace(port, columns=columns), columns=names)

    def add_convert(self, port):
        types = {name: self.random.choice(list(PLAIN) if port.columns[name] == "text" else ["text"])
                 for name in self.some(port.columns, 1, 2)}
        return self.add("convert", [port], replace(port, columns=port.columns | types), row_errors=True,
                        types=types)

    def add_split(self, port):
        column = self.text_column(port)
        how = self.random.choice([{"separator": "-"}, {"separator": " "}, {"pattern": "[ ,-]+"}])
        if port.rows * 6 < MOST_ROWS and self.chance(0.5):
            result = Port("", port.columns | {column: "any"}, port.rows * 6)
            return self.add("split", [port], result, column=column, rows=True, **how)
        into = {self.name("part"): "any" for _ in range(self.random.randint(2, 3))}
        columns = {name: kind for name, kind in port.columns.items() if name != column} | into
        return self.add("split", [port], replace(port, columns=columns), column=column, into=list(into),
                        **how)

    def add_clean(self, port):
        column = self.text_column(port)
        settings = self.maybe(case=self.random.choice(["upper", "lower", "proper"]),
                              replace={"tea": "", "1": "2", "jam": "Jam"})
        return self.add("clean", [port], port, columns=[column], trim=True, **settings)

    def add_fill(self, port):
        columns = self.some(port.columns)
        values = PLAIN.get(port.columns[columns[0]])
        if values and self.chance(0.4):
            return self.add("fill", [port], port, columns=columns[:1], value=self.random.choice(values))
        return self.add("fill", [port], port, columns=columns, direction=self.random.choice(["down", "up"]))

    def pair(self, left, right):
        """Keys, mostly of like types; and the columns of both sides together."""
        on = {}
        for name in self.some(left.columns, 1, self.random.choice([1, 1, 2])):
            alike = [other for other, kind in right.columns.items() if kind == left.columns[name]]
            namesake = name in right.columns and self.chance(0.7)
            partner = name if namesake else self.some(alike or right.columns)[0]
            if partner not in on.values():
                on[name] = partner
        # A key of two types may take either in the result.
        mixed = {name: "any" for name, partner in on.items() if left.columns[name] != right.columns[partner]}
        added = {f"{name}_right" if name in left.columns else name: kind
                 for name, kind in right.columns.items() if name not in on.values()}
        keys = [{"left": name, "right": partner} for name, partner in on.items()]
        return keys, added | left.columns | mixed

    def add_join(self, port):
        left, right = self.some([port, self.random.choice(self.ports)], 2, 2)
        kind = self.random.choice(["left", "inner"] * 2 + ["right", "full", "semi", "anti", "cross"])
        if kind == "cross" or left.rows * right.rows > MOST_ROWS * 4:
            rows = 3 if kind == "cross" else MOST_ROWS * 4 // left.rows + 1
            right = self.add("limit", [right], replace(right, rows=rows), rows=rows)
        if kind == "cross":
            result = Port("", right.columns | left.columns, left.rows * right.rows)
            return self.add("join", [left, right], result, kind=kind)
        on, columns = self.pair(left, right)
        result = left if kind in ("semi", "anti") else Port("", columns, (left.rows + 1) * (right.rows + 1))
        return self.add("join", [left, right], result, {"left_only": left, "right_only": right}, on=on,
                        kind=kind, **self.maybe(ignore_case=True))

    def add_lookup(self, port):
        right = self.random.choice(self.ports)
        on, columns = self.pair(port, right)
        return self.add("lookup", [port, right], replace(port, columns=columns), row_errors=True, on=on,
                        **self.maybe(ignore_case=True, on_duplicate=self.random.choice(["first", "last"])))

    def add_union(self, port):
        inputs = self.some([port, *self.random.choices(self.ports, k=self.random.randint(1, 2))], 3, 3)
        columns = {}
        for other in inputs:
            columns |= {name: kind if columns.get(name, kind) == kind else "any"
                        for name, kind in other.columns.items()}
        return self.add("union", inputs, Port("", columns, sum(other.rows for other in inputs)))

    def named(self, port, templates):
        """Named formulas, and their types by name."""
        picked = {self.name("total"): entry for entry in self.some(templates)}
        depth = self.random.randrange(2)
        formulas = [{"name": name, "expr": fill(self.random, port.columns, template, depth)}
                    for name, (_, template) in picked.items()]
        return formulas, {name: kind for name, (kind, _) in picked.items()}

    def add_group(self, port):
        by = {name: port.columns[name] for name in self.some(port.columns, 0, 2)}
        formulas, types = self.named(port, AGGREGATES)
        return self.add("group", [port], Port("", by | types, port.rows + 1), row_errors=True, by=list(by),
                        columns=formulas)

    def add_window(self, port):
        formulas, types = self.named(port, AGGREGATES + WINDOW_FUNCTIONS * 2)
        return self.add("window", [port], replace(port, columns=port.columns | types), row_errors=True,
                        partition=self.some(port.columns, 0, 2), order=self.sort_keys(port), columns=formulas)

    def add_pivot(self, port):
        if len(port.columns) < 2 or port.rows > 1000:
            return self.add_group(port)
        names, *by = self.some(port.columns, 2, 3)
        formulas, _ = self.named(port, AGGREGATES)
        return self.add("pivot", [port], replace(port, columns={name: port.columns[name] for name in by}),
                        row_errors=True, by=by, names=names, expr=formulas[0]["expr"])

    def add_unpivot(self, port):
        turned = self.some(port.columns, 1, 3 if port.rows * 3 < MOST_ROWS else 1)
        kept = {name: kind for name, kind in port.columns.items() if name not in turned}
        kinds = {port.columns[name] for name in turned}
        names, values = self.name("name"), self.name("value")
        columns = kept | {names: "text", values: kinds.pop() if len(kinds) == 1 else "any"}
        return self.add("unpivot", [port], Port("", columns, port.rows * len(turned)), columns=turned,
                        names=names, values=values, **self.maybe(drop_empty=True))

    def add_profile(self, port):
        result = Port("", {"column": "text", "missing": "number", "unique": "number", "popular": "any"}, 500)
        distribution = Port("", {"column": "text", "value": "any", "count": "number"}, port.rows * 10)
        return self.add("profile", [port], result, {"distribution": distribution})

    def add_sql(self, port):
        return self.add("sql", [port], replace(port, columns=dict.fromkeys(port.columns, "any")),
                        query=f'select * from "{port.link.split(".")[0]}"')

    def add_script(self, port):
        return self.add("script", [port], replace(port, columns=dict.fromkeys(port.columns, "any")),
                        command=["cat"])

    def add_subflow(self, port):
        where = random_condition(self.random, port.columns)
        steps = [step("input", "rows"), step("filter", "some", "rows", where=where, on_error="empty"),
                 step("sort", "sorted", "some", by=self.sort_keys(port)), step("output", "result", "sorted")]
        path = self.name("inner") + ".riffle"
        self.files[path] = json.dumps({"riffle": 1, "steps": steps})
        return self.add("subflow", [port], port, path=path)
