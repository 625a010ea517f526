"""Plays the other side of a circuit's ports in Amaranth's simulator, clock by clock."""

from collections.abc import Awaitable, Callable, Iterable, Iterator, MutableSequence, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count, repeat
from typing import TextIO

from amaranth.lib.wiring import Component
from amaranth.sim import Simulator, SimulatorContext
from vcd import VCDWriter

from hayrake.fpga.circuits.bus import BusCircuit
from hayrake.fpga.circuits.scanner import Scanner

CLOCK_PERIOD_NS = 10
ALWAYS = repeat(True)


@dataclass
class Frame:
    """The `(end, channel)` pairs reported for one text, and the clocks from its first beat to its last report."""

    hits: list[tuple[int, int]] = field(default_factory=list)
    cycles: int = 0


def run_bus(
    circuit: BusCircuit,
    memories: Iterable[MutableSequence[int]],
    *,
    grants: Iterator[bool] = ALWAYS,
    vcd: TextIO | None = None,
) -> list[int]:
    """Start one search on each memory in turn, and count its clocks from `start` to `done`."""
    cycle_counts = []

    async def host(ctx: SimulatorContext) -> None:
        for memory in memories:
            ctx.set(circuit.start, 1)
            for cycle in count():
                if ctx.get(circuit.done):
                    cycle_counts.append(cycle)
                    break
                ctx.set(circuit.bus_grant, next(grants) and ctx.get(circuit.bus_request))
                *_, strobe, read, address, data = await ctx.tick().sample(
                    circuit.strobe, circuit.read_write, circuit.address_out, circuit.data_out
                )
                if strobe and not read:
                    memory[address] = data
                ctx.set(circuit.data_in, memory[address] if strobe and read else 0)
            ctx.set(circuit.start, 0)
            await ctx.tick()

    _simulate(circuit, host, vcd)
    return cycle_counts


def run_scanner(
    circuit: Scanner,
    jobs: Iterable[tuple[Sequence[int], Sequence[bytes]]],
    *,
    offers: Iterator[bool] = ALWAYS,
    accepts: Iterator[bool] = ALWAYS,
    vcd: TextIO | None = None,
) -> list[Frame]:
    """For each `(image, texts)`, load the image and send the texts back to back, one frame each.

    `offers` says in which clocks the source may begin to offer a beat, and `accepts` in which the sink is ready.
    """
    frames: list[Frame] = []
    loaded: dict[int, int] = {}

    async def load(ctx: SimulatorContext, image: Sequence[int]) -> None:
        for address, word in enumerate(image):
            if word != loaded.get(address, 0):  # This simulator starts with zeros, and most of a sieve stays so.
                loaded[address] = word
                ctx.set(circuit.load_address, address)
                ctx.set(circuit.load_data, word)
                ctx.set(circuit.load_enable, 1)
                await ctx.tick()
        ctx.set(circuit.load_enable, 0)

    async def exchange(ctx: SimulatorContext, texts: Sequence[bytes]) -> None:
        beats = (beat for text in texts for beat in _beats(text, circuit.width))
        began: list[int] = []
        finished, frame, offering, between_frames = 0, Frame(), False, True
        for cycle in count():
            if finished == len(texts):
                return
            if not offering and next(offers) and (beat := next(beats, None)):
                offering = True
                data, keep, last = beat
                ctx.set(circuit.s_axis_tdata, data)
                ctx.set(circuit.s_axis_tkeep, keep)
                ctx.set(circuit.s_axis_tlast, last)
            accepting = next(accepts)
            ctx.set(circuit.s_axis_tvalid, offering)
            ctx.set(circuit.m_axis_tready, accepting)
            *_, ready, last_beat, valid, report, last_report = await ctx.tick().sample(
                circuit.s_axis_tready,
                circuit.s_axis_tlast,
                circuit.m_axis_tvalid,
                circuit.m_axis_tdata,
                circuit.m_axis_tlast,
            )
            if offering and ready:
                if between_frames:
                    began.append(cycle)
                offering, between_frames = False, last_beat
            if valid and accepting:
                frame.hits += circuit.decode(report)
                if last_report:
                    frame.cycles = cycle + 1 - began[finished]
                    frames.append(frame)
                    finished, frame = finished + 1, Frame()

    async def host(ctx: SimulatorContext) -> None:
        for image, texts in jobs:
            await load(ctx, image)
            await exchange(ctx, texts)

    _simulate(circuit, host, vcd)
    return frames


def _beats(text: bytes, width: int) -> Iterator[tuple[int, int, bool]]:
    """`tdata`, `tkeep` and `tlast` of each beat. An empty text is one beat with no byte kept."""
    for start in range(0, max(len(text), 1), width):
        data = text[start : start + width]
        yield int.from_bytes(data, "little"), (1 << len(data)) - 1, start + width >= len(text)


def _simulate(circuit: Component, host: Callable[[SimulatorContext], Awaitable[None]], vcd: TextIO | None) -> None:
    simulator = Simulator(circuit)
    simulator.add_clock(CLOCK_PERIOD_NS * 1e-9)
    simulator.add_testbench(host)
    if vcd is None:
        simulator.run()
        return
    with closing(VCDWriter(vcd, timescale="1 ns")) as writer:
        simulator.add_process(_port_recorder(circuit, writer))
        simulator.run()


def _port_recorder(circuit: Component, writer: VCDWriter) -> Callable[[SimulatorContext], Awaitable[None]]:
    """Amaranth's own waveform would declare a variable for each of a sieve's 1.5 million bits of RAM."""
    ports = {name: getattr(circuit, name) for name in circuit.signature.members}
    clock = writer.register_var("core", "clk", "wire", size=1)
    variables = [writer.register_var("core", name, "wire", size=len(port)) for name, port in ports.items()]
    times = count(step=CLOCK_PERIOD_NS)

    async def record(ctx: SimulatorContext) -> None:
        async for _edge, _reset, *values in ctx.tick().sample(*ports.values()):
            time = next(times)
            writer.change(clock, time, 1)
            for variable, value in zip(variables, values, strict=True):
                writer.change(variable, time, value)
            writer.change(clock, time + CLOCK_PERIOD_NS // 2, 0)

    return record
