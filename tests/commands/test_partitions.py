import os
import resource

from harness import formulas, reader, step, writer

STAGE = ".riffle-0b0e4c52-6f7d-4d0e-9a43-51c8a1f7d2e6"


def write(riffle, table, *steps, keys=("k",), **settings):
    riffle.write("in.csv", table)
    riffle.flow(reader(), *steps, writer(path="parts", partition_by=keys, **settings))


def tree(riffle):
    top = riffle.folder / "parts"
    assert sorted(os.listdir(riffle.folder)) == ["flow.riffle", "in.csv", "parts"]
    assert all(os.listdir(path) for path in top.rglob("*") if path.is_dir())
    return {str(path.relative_to(top)): path.read_text() for path in top.rglob("*") if path.is_file()}


def test_keys_are_encoded_and_read_back(riffle):
    table = ["v,k,.j", "1,,x", "2,../é,x", "3,../é,x", "4,a=b c%,"]
    write(riffle, table, keys=["k", ".j"])
    riffle.run()
    assert tree(riffle) == {"k=/%2Ej=x/part.csv": "v\n1\n", "k=..%2F%C3%A9/%2Ej=x/part.csv": "v\n2\n3\n",
                            "k=a%3Db%20c%25/%2Ej=/part.csv": "v\n4\n"}
    riffle.flow(reader(path="parts/*/*/*.csv"), step("sort", by=["v"]), writer())
    riffle.run()
    assert riffle.lines() == table


def test_only_its_own_obsolete_parts_go(riffle):
    write(riffle, ["k,v", "1,a", "2,b", "3,c"])
    riffle.run()
    others = {"notes.txt": "n", "k=2/notes.txt": "n", "k=9/part.csv": "v\nz\n", "old/deep/part.csv": "n"}
    for name, content in others.items():
        riffle.write(f"parts/{name}", content)
    (riffle.folder / "parts/k=1/part.csv").chmod(0o640)
    (riffle.folder / "parts").chmod(0o750)
    write(riffle, ["k,v", "1,d"])
    riffle.run()
    assert tree(riffle) == others | {"k=1/part.csv": "v\nd\n"}
    assert (riffle.folder / "parts/k=1/part.csv").stat().st_mode & 0o777 == 0o640
    assert (riffle.folder / "parts").stat().st_mode & 0o777 == 0o750
    write(riffle, ["k,v", "1,d"], keys=["v"])
    riffle.run()
    assert tree(riffle) == others | {"v=d/part.csv": "k\n1\n"}


def test_a_folder_that_cannot_be_exchanged_gets_its_parts_one_by_one(riffle):
    write(riffle, ["k,v", "1,a", "2,b"])
    riffle.run()
    riffle.write(f"parts/{STAGE}/x", "x")
    folder = (riffle.folder / "parts").stat().st_ino
    write(riffle, ["k,v", "1,c", "3,d"])
    riffle.run()
    assert (riffle.folder / "parts").stat().st_ino == folder
    assert tree(riffle) == {"k=1/part.csv": "v\nc\n", "k=3/part.csv": "v\nd\n", f"{STAGE}/x": "x"}


def test_a_failure_changes_nothing(riffle):
    write(riffle, ["k,v", "1,1"])
    riffle.run()
    riffle.write(f"{STAGE}/k=1/part.csv", "v\n")
    write(riffle, ["k,v", "1,2", "2,0"], step("formula", columns=formulas(v="1 / v")))
    riffle.run_fails("zero")
    write(riffle, ["k,v", "x" * 300 + ",1"])
    riffle.run_fails("“k”", "too long")
    write(riffle, ["k,v", "1,Ω"], encoding="windows-1252")
    riffle.run_fails("“v”", "Ω")
    write(riffle, ["k", "1"])
    riffle.run_fails("partition_by", "one column")
    assert tree(riffle) == {"k=1/part.csv": "v\n1\n"}


def test_many_parts_take_few_descriptors(riffle):
    write(riffle, ["k,v", *(f"{n % 500},{n}" for n in range(60_000))])
    riffle.run(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40)))
    assert tree(riffle) == {f"k={k}/part.csv": "v\n" + "".join(f"{n}\n" for n in range(k, 60_000, 500))
                            for k in range(500)}


def test_nothing_else_of_the_flow_may_be_in_the_folder(riffle):
    riffle.write("parts/in.csv", ["k,v", "1,2"])
    riffle.write("other/k=1/part.csv", ["v", "2"])
    for source, folder in (("parts/in.csv", "parts"), ("*/*/part.csv", "new"), ("parts/in.csv", ".")):
        riffle.flow(reader(path=source), writer(path=folder, partition_by=["k"]))
        riffle.run_fails("Choose another folder")
    riffle.flow(reader(path="parts/in.csv"), writer(path="new", partition_by=["k"]),
                writer("log", path="new/a"))
    riffle.run_fails("Choose another folder")
