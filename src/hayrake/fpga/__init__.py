"""Search cores for FPGAs: write them out, simulate them, and measure them. Needs the `fpga` extra."""

from importlib.util import find_spec

if find_spec("amaranth") is None:
    raise ModuleNotFoundError("hayrake.fpga needs Amaranth: install hayrake with its 'fpga' extra", name="amaranth")

from hayrake.fpga.candidates import Confirmer
from hayrake.fpga.commands import generate, simulate
from hayrake.fpga.cores import BusCore, Core, SieveCore, Simulation, StreamCore, make_core
from hayrake.fpga.synthesis import Report, report
from hayrake.fpga.tools import ToolError

__all__ = [
    "BusCore",
    "Confirmer",
    "Core",
    "Report",
    "SieveCore",
    "Simulation",
    "StreamCore",
    "ToolError",
    "generate",
    "make_core",
    "report",
    "simulate",
]
