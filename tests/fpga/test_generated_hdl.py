"""The files that `generate` writes, run in other people's simulators."""

import json
import random
import shutil

import pytest
from fpga.cases import WILDCARD, occurrences, slid, text_around

from hayrake.fpga import BusCore, Confirmer, SieveCore, StreamCore, generate

needs_icarus = pytest.mark.skipif(not shutil.which("iverilog"), reason="Icarus Verilog (iverilog) is not installed")
needs_ghdl = pytest.mark.skipif(not shutil.which("ghdl"), reason="GHDL (ghdl) is not installed")
pytestmark = needs_icarus


@pytest.fixture
def ask(tmp_path):
    """Generate a core, have a cocotb client search some texts with it, and pair each text with the answer."""

    def ask(core, suffix, client, patterns):
        rng = random.Random(1)
        texts = [b"", *slid(patterns[0], core.width), *(text_around(rng, patterns, 200) for _ in range(20))]
        (tmp_path / "texts.json").write_text(json.dumps([text.hex() for text in texts]))
        source, _ = generate(core, tmp_path / f"core{suffix}", patterns, wildcard=WILDCARD)

        runner = pytest.importorskip("cocotb_tools.runner").get_runner("icarus" if suffix == ".v" else "ghdl")
        common = {"hdl_toplevel": f"hayrake_{core.name}", "build_dir": tmp_path}
        runner.build(sources=[source], timescale=("1ns", "1ps"), **common)
        runner.test("fpga.cocotb_clients", testcase=client, extra_env={"CLIENT_DIRECTORY": str(tmp_path)}, **common)
        return zip(texts, json.loads((tmp_path / "answers.json").read_text()), strict=True)

    return ask


@pytest.mark.parametrize("suffix", [".v", pytest.param(".vhd", marks=needs_ghdl)])
def test_bus(ask, suffix):
    patterns = [b"ne?dle in a haystack"]
    for text, result in ask(BusCore(), suffix, "bus_client", patterns):
        assert result == next((32 + start for start, _, _ in occurrences(patterns, text)), 0xFFFFFFFF)


@pytest.mark.parametrize("width", [4, 32])
def test_stream(ask, width):
    patterns = [b"ne?dle in a haystack", b"?\0a"]
    for text, pairs in ask(StreamCore(width, slots=3), ".v", "axi_client", patterns):
        assert pairs == sorted([end, slot] for _, end, slot in occurrences(patterns, text))


def test_sieve(ask):
    patterns = [b"needle", b"\0\1\2\3", b"in a haystack"]
    for text, pairs in ask(SieveCore(address_bits=8), ".v", "axi_client", patterns):
        assert Confirmer(patterns).confirm(text, [end for end, _ in pairs]).tolist() == occurrences(patterns, text)
        assert len(pairs) <= len(text) // 4
