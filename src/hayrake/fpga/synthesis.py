"""Measures a core's size and speed with Yosys and nextpnr."""

import json
from dataclasses import dataclass
from pathlib import Path

from hayrake.fpga import hdl, tools
from hayrake.fpga.cores import Core

ECP5_PART = "LFE5U-85F, speed grade 6"
ECP5_OPTIONS = ("--85k", "--package", "CABGA381", "--speed", "6", "--out-of-context")
GOAL_MHZ = 200  # Above what the large cores reach, so that the tools keep trying.


@dataclass(frozen=True)
class Report:
    """What a core takes of a part. `megahertz` is the routed clock, where the open tools can route the part."""

    core: Core
    part: str
    luts: int
    flip_flops: int
    block_rams: int
    megahertz: float | None = None

    @property
    def gigabytes_per_second(self) -> float | None:
        return None if self.megahertz is None else self.core.width * self.megahertz / 1000

    def __str__(self) -> str:
        rows = {
            "core": repr(self.core),
            "part": self.part,
            "LUTs": f"{self.luts:,}",
            "flip-flops": f"{self.flip_flops:,}",
            "block RAMs": f"{self.block_rams:,}",
        }
        if self.megahertz is not None:
            rows |= {"clock": f"{self.megahertz:.1f} MHz", "throughput": f"{self.gigabytes_per_second:.2f} GB/s"}
        return "\n".join(f"{label:<11} {value}" for label, value in rows.items())


def report(core: Core, part: str = "ecp5", *, seed: int = 1) -> Report:
    """Synthesise `core` for `"ecp5"` or `"virtex5"`. An ECP5 is also placed and routed, from `seed`, in minutes."""
    if part not in ("ecp5", "virtex5"):
        raise ValueError(f"there is no part called {part!r}; choose ecp5 or virtex5")
    with tools.workspace() as directory:
        (directory / "core.v").write_text(hdl.verilog(core.circuit(), "top"))
        return _route_ecp5(core, directory, seed) if part == "ecp5" else _synthesise_virtex5(core, directory)


def _route_ecp5(core: Core, directory: Path, seed: int) -> Report:
    # LUTs joined by multiplexers save a level, but cost more than that in area and routing.
    tools.yosys(directory, "read_verilog core.v", "synth_ecp5 -nowidelut -top top -json core.json")
    timing = ("--freq", str(GOAL_MHZ), "--timing-allow-fail", "--seed", str(seed))
    tools.nextpnr_ecp5(directory, *ECP5_OPTIONS, *timing, "--json", "core.json", "--report", "routed.json")
    routed = json.loads((directory / "routed.json").read_text())
    used = {kind: amount["used"] for kind, amount in routed["utilization"].items()}
    [clock] = routed["fmax"].values()
    return Report(core, ECP5_PART, used["TRELLIS_COMB"], used["TRELLIS_FF"], used["DP16KD"], clock["achieved"])


def _synthesise_virtex5(core: Core, directory: Path) -> Report:
    synthesis = "synth_xilinx -family xc5v -top top -flatten -noiopad -nolutram -nosrl"  # So every LUT is a LUT cell.
    tools.yosys(directory, "read_verilog core.v", synthesis, "tee -q -o cells.json stat -json")
    cells: dict[str, int] = json.loads((directory / "cells.json").read_text())["design"]["num_cells_by_type"]

    def total(*prefixes: str) -> int:
        return sum(number for cell, number in cells.items() if cell.startswith(prefixes))

    return Report(core, "Virtex-5, synthesis only", total("LUT", "INV"), total("FD"), total("RAMB"))
