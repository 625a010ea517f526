"""Turns a circuit into Verilog or VHDL."""

from amaranth.back import rtlil
from amaranth.lib.wiring import Component

from hayrake.fpga import tools


def verilog(circuit: Component, name: str) -> str:
    """One Verilog-2005 module called `name`."""
    with tools.workspace() as directory:
        (directory / "core.il").write_text(rtlil.convert(circuit, name=name, emit_src=False))
        tools.yosys(
            directory,
            "read_rtlil core.il",
            # RAMs are written before they are read. Spelling out their zeros would take a line for every bit.
            "delete t:$meminit_v2",
            "proc -norom",
            "flatten -noscopeinfo",
            "memory_collect",
            "opt_expr",
            "opt_clean -purge",
            "write_verilog core.v",
        )
        return (directory / "core.v").read_text()


def vhdl(circuit: Component, name: str) -> str:
    """One VHDL entity called `name`. Neither Amaranth nor Yosys writes VHDL, so Icarus translates the Verilog."""
    with tools.workspace() as directory:
        (directory / "core.v").write_text(verilog(circuit, name))
        tools.yosys(
            directory,
            "read_verilog core.v",
            "proc -norom",
            "setattr -unset keep",
            "opt -purge",
            # An initial value would become a second driver of its register. The reset does that job.
            "setattr -unset init",
            # VHDL has no names such as $1 or text.marks.
            "rename -hide w:* x:* %d",
            "rename -enumerate -pattern n%",
            "write_verilog -noattr plain.v",
        )
        tools.iverilog(directory, "-g2005", "-t", "vhdl", "-o", "core.vhd", "plain.v")
        return (directory / "core.vhd").read_text()
