from harness import reader, step, writer

HEADER = "column,type,total,missing,mismatched,unique,popular,min,max,mean,sd"


def test_a_row_for_each_column(riffle):
    table = ["who,age,born,none", "Bo,10.0,2001-05-01,", "Al,30,,", "Al,,1999-12-31,", "Bo,20,1999-12-31,"]
    assert riffle.apply(table, step("profile")) == [
        HEADER,
        "who,text,4,0,0,2,Bo,Al,Bo,,",
        "age,number,4,1,0,3,10.0,10.0,30,20,10",
        "born,date,4,1,0,2,1999-12-31,1999-12-31,2001-05-01,,",
        "none,text,4,4,0,0,,,,,"]


def test_mismatched_cells_are_counted_and_spoil_no_statistic(riffle):
    table = ["v", *["2"] * 20, "oops", "NA", "oops"]
    assert riffle.apply(table, step("profile"))[1] == "v,number,23,1,2,2,2,2,2,2,0"


def test_no_rows(riffle):
    lines = riffle.apply(["v", "1"], step("filter", where="v > 1"), step("profile"))
    assert lines[1] == "v,number,0,0,0,0,,,,,"


def test_the_distribution_has_the_most_frequent_values_first(riffle):
    riffle.write("in.csv", ["k,v", "z,1.0", "a,2", "m,", "m,1", ",2", "b,2"])
    riffle.flow(reader(), step("profile"), writer(source="profile.distribution"))
    riffle.run()
    assert riffle.lines() == ["column,value,count", "k,m,2", "k,z,1", "k,a,1", "k,b,1", "v,2,3", "v,1.0,2"]


def test_a_wide_table(riffle):
    columns = range(2500)
    table = [",".join(f"c{n}" for n in columns),
             *(",".join(str(n + row) for n in columns) for row in range(3))]
    assert riffle.apply(table, step("profile"))[1:] == [
        f"c{n},number,3,0,0,3,{n},{n},{n + 2},{n + 1},1" for n in columns]
