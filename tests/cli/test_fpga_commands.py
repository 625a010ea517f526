from pathlib import Path

import pytest

fpga = pytest.importorskip("hayrake.fpga")
WORDS = ["-e", "needle", "-e", "hay ", "text"]


@pytest.fixture(autouse=True)
def text(in_empty_folder):
    Path("text").write_text("hay and a needle in the hay stack\n")


@pytest.mark.parametrize("core", ["stream", "sieve"])
def test_simulate_prints_what_find_prints(hayrake, core):
    result = hayrake("fpga", "simulate", "--core", core, *WORDS)
    assert result[:2] == hayrake("find", *WORDS)[:2]
    assert "34 bytes in" in result.err


def test_the_bus_core_finds_the_first_match(hayrake):
    result = hayrake("fpga", "simulate", "--core=bus", "--wildcard=?", "--vcd=ports.vcd", "h?y", "text")
    assert result.rows[1:] == [["text", "0", "3", "h?y"]]
    assert "$enddefinitions" in Path("ports.vcd").read_text()
    assert hayrake("fpga", "simulate", "--core=bus", "absent", "text").status == 1


def test_generate_writes_the_core_and_its_image(hayrake):
    assert hayrake("fpga", "generate", "--core=stream", "--width=4", "-e", "hay", "-o", "core.v").status == 0
    assert "module hayrake_stream" in Path("core.v").read_text()
    image = fpga.make_core("stream", width=4).image([b"hay"])
    assert [int(word, 16) for word in Path("core.hex").read_text().split()] == image


def test_report_passes_on_the_core_and_part(hayrake, monkeypatch):
    monkeypatch.setattr(fpga, "report", lambda core, part: f"{core.name} {core.width} {part}")
    assert hayrake("fpga", "report", "--core=stream", "--width=8", "--part=virtex5").out == b"stream 8 virtex5\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("generate --core=sieve -o core.vhd", "only the bus core"),
        ("simulate --core=bus -e " + "x" * 21 + " text", "20"),
        ("simulate --core=bus x text text", "one file"),
        ("simulate --core=bus x missing", "missing: No such file"),
        ("simulate --core=bus --vcd=text x text", "would overwrite text"),
    ],
)
def test_a_refusal_says_why(hayrake, line, message):
    result = hayrake("fpga", *line.split())
    assert result.status == 2
    assert message in result.err
