import gzip
import struct

import pytest
from harness import reader, writer


def zstd(content):
    """One frame of raw blocks, which needs no compressor."""
    blocks = [content[at:at + 100_000] for at in range(0, len(content), 100_000)]
    return b"\x28\xb5\x2f\xfd\x00\x58" + b"".join(
        struct.pack("<I", len(block) << 3 | (block is blocks[-1]))[:3] + block for block in blocks)


def named_gzip(content):
    packed = gzip.compress(content, 1)
    return packed[:3] + b"\x08" + packed[4:10] + b"name.csv" * 20 + b"\0" + packed[10:]


PACKERS = pytest.mark.parametrize("pack", [named_gzip, zstd])


def rows(start, stop):
    return "".join(f'{n},"é\n{n}"\n' for n in range(start, stop)).encode()


@PACKERS
def test_every_member_is_read(riffle, pack):
    pieces = [b"n,t\n", *(rows(n, n + 3) for n in range(0, 9000, 3))]
    packed = b"".join(map(pack, pieces))
    assert riffle.command("show", riffle.write("in.gz", packed)).stdout.encode() == b"".join(pieces)
    assert riffle.command("show", "-", stdin=packed).stdout.encode() == b"".join(pieces)


@PACKERS
def test_a_truncated_file_is_an_error(riffle, pack):
    packed = pack(b"n,t\n" + rows(0, 1000))
    for length in (5, len(packed) // 2, len(packed) - 1):
        riffle.command("show", riffle.write("in.gz", packed[:length]), status=1).says("in.gz", "cut off")


def test_damage_is_an_error(riffle):
    packed = gzip.compress(b"n\n1\n")
    for damaged in (packed[:-8] + bytes(4) + packed[-4:], packed + b"what follows is not gzip"):
        riffle.command("show", riffle.write("in.gz", damaged), status=1).says("in.gz", "damaged")


def test_another_encoding_inside(riffle):
    riffle.write("in.gz", gzip.compress("name\nZoë\n".encode("utf-16")))
    assert riffle.command("show", "in.gz", "--encoding", "UTF-16").lines == ["name", "Zoë"]


def test_files_larger_than_what_is_kept(riffle):
    body = rows(0, 50_000)
    riffle.write("in/1.gz", gzip.compress(b"n,t\n") + gzip.compress(body, 1) * 30)
    riffle.write("in/2.gz", gzip.compress(b"n,t\n" + body, 1))
    riffle.flow(reader(path="in/*"), writer())
    riffle.run("--workers", 3)
    assert riffle.text().encode() == b"n,t\n" + body * 31


def test_a_preview_never_gets_to_the_end(riffle):
    megabyte = gzip.compress(b"1,%b\n" % (b"x" * 999) * 1000)
    riffle.write("in.gz", gzip.compress(b"n,t\n") + megabyte * 30 + b"?")
    riffle.flow(reader(path="in.gz"), writer())
    assert 9000 < riffle.command("preview", "flow.riffle", "in", "--json").json["rows"] < 12_000
    riffle.run_fails("in.gz", "decompressed")
