import subprocess
import sys

import pytest
from vcd.reader import TokenKind, tokenize

from hayrake.fpga import BusCore, Report, SieveCore, StreamCore, ToolError, generate, make_core, report, simulate, tools


@pytest.mark.parametrize(
    ("name", "width", "patterns", "wildcard", "message"),
    [
        ("bus", None, [b"x" * 21], None, "length in bytes must be 1 to 20 for the bus core, not 21"),
        ("bus", None, [b"ab\0c"], None, "NUL at byte 2, which the bus core would read as a wildcard"),
        ("bus", None, [b"a", b"b"], None, "number of patterns must be 1 for the bus core, not 2"),
        ("bus", None, [], None, "number of patterns must be 1 for the bus core, not 0"),
        ("bus", None, [b"??"], b"?", "all wildcards"),
        ("bus", 8, [b"a"], None, "width must be 4 for the bus core, not 8"),
        ("stream", 3, [b"a"], None, "width must be 4 to 64"),
        ("stream", 65, [b"a"], None, "width must be 4 to 64"),
        ("stream", None, [b"a"] * 9, None, "number of patterns must be 1 to 8"),
        ("stream", None, [b"a" * 65], None, "length in bytes must be 1 to 64"),
        ("stream", None, [b"a", b""], None, "pattern 1 is empty"),
        ("stream", None, [b"a"], b"??", "wildcard must be one byte"),
        ("sieve", None, [b"abcd", b"abc"], None, "pattern 1 has 3 bytes, but the sieve core needs 4"),
        ("sieve", None, [b"ab?cd"], b"?", "pattern 0 has a wildcard"),
        ("sieve", 32, [b"abcd"], None, "width must be 16"),
        ("gpu", None, [b"a"], None, "no core called 'gpu'"),
    ],
)
def test_refusals_say_why(name, width, patterns, wildcard, message):
    with pytest.raises(ValueError, match=message):
        simulate(make_core(name, width=width, patterns=patterns), patterns, b"text", wildcard=wildcard)


@pytest.mark.parametrize(
    ("patterns", "message"), [([b"a", b"b"], "must be 0 to 1"), ([b"abcde"], "pattern 0's length")]
)
def test_an_image_must_fit_a_core_that_is_already_built(patterns, message):
    with pytest.raises(ValueError, match=message):
        StreamCore(max_length=4).image(patterns)


@pytest.mark.parametrize(("patterns", "haystack"), [(["a"], b"a"), (b"a", b"a"), ([b"a"], "a")])
def test_only_bytes_are_searched(patterns, haystack):
    with pytest.raises(TypeError, match="bytes"):
        simulate(BusCore(), patterns, haystack)


@pytest.mark.parametrize(
    ("core", "name", "patterns", "message"),
    [
        (StreamCore(), "core.vhd", [], "only the bus core can be written as VHDL"),
        (BusCore(), "core.txt", [], "must end in .v for Verilog or .vhd"),
        (BusCore(), "core.v", [b"\0"], "NUL"),
    ],
)
def test_a_refused_generate_writes_nothing(tmp_path, core, name, patterns, message):
    with pytest.raises(ValueError, match=message):
        generate(core, tmp_path / name, patterns)
    assert not list(tmp_path.iterdir())


def test_generate_takes_any_file_name_and_any_pattern(tmp_path):
    source, image = generate(BusCore(), tmp_path / 'my "core"; $(x).v', [b"*/\nab?"], wildcard=b"?")
    assert "module hayrake_bus(" in source.read_text()
    assert image.read_text().split() == ["ffffffff", "0", "8", "610a2f2a", "62", "0", "0", "0"]


def test_without_patterns_there_is_no_image(tmp_path):
    assert generate(StreamCore(4), tmp_path / "core.v") == list(tmp_path.iterdir()) == [tmp_path / "core.v"]


def test_vhdl_without_icarus_names_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ToolError, match="needs Icarus Verilog"):
        generate(BusCore(), tmp_path / "core.vhd")


def test_a_failing_tool_is_quoted(tmp_path):
    with pytest.raises(ToolError, match=r"(?s)yosys failed.*absent\.v"):
        tools.yosys(tmp_path, "read_verilog absent.v")


def test_the_waveform_shows_the_states_in_order(tmp_path):
    simulate(BusCore(), [b"c"], b"abcd", vcd=tmp_path / "bus.vcd")
    with (tmp_path / "bus.vcd").open("rb") as file:
        tokens = list(tokenize(file))
    [status] = [
        token.var.id_code for token in tokens if token.kind is TokenKind.VAR and token.var.reference == "status"
    ]
    changes = [token.vector_change for token in tokens if token.kind is TokenKind.CHANGE_VECTOR]
    assert [change.value for change in changes if change.id_code == status] == list(range(20))


def test_a_simulation_prints_its_cycles_and_throughput():
    summary = str(simulate(SieveCore(address_bits=8), [b"abcd"], b"abcd".ljust(1600)))
    assert summary == "1,600 bytes in 110 cycles: 14.55 bytes a clock, or 1.455 GB/s for each 100 MHz; candidates: 1"


def test_the_bus_core_is_about_the_size_of_the_papers():
    size = report(BusCore(), "virtex5")
    assert 300 < size.luts <= 1.25 * 523
    assert 44 * 8 < size.flip_flops <= 1.25 * 453
    assert "clock" not in str(size)


def test_a_routed_report_prints_its_throughput():
    assert str(Report(StreamCore(32), "part", 1, 2, 3, 150.0)).endswith("150.0 MHz\nthroughput  4.80 GB/s")


def test_an_unknown_part_is_refused():
    with pytest.raises(ValueError, match="choose ecp5 or virtex5"):
        report(BusCore(), "ice40")


def test_importing_hayrake_does_not_import_amaranth():
    program = "import sys, hayrake; print('amaranth' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "False"
