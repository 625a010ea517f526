"""Clients of the generated HDL, run inside its simulator. They follow docs/fpga.md, and use nothing from hayrake."""

import json
import os
import random
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles, FallingEdge, ReadOnly, RisingEdge
from cocotbext.axi import AxiStreamBus, AxiStreamFrame, AxiStreamSink, AxiStreamSource

DIRECTORY = Path(os.environ["CLIENT_DIRECTORY"])
IMAGE = [int(line, 16) for line in (DIRECTORY / "core.hex").read_text().split()]
TEXTS = [bytes.fromhex(text) for text in json.loads((DIRECTORY / "texts.json").read_text())]


def pauses(seed):
    rng = random.Random(seed)
    while True:
        yield from [rng.random() < 0.4] * rng.choice([1, 1, 2, 30])


async def reset(dut):
    dut.rst.value = 1
    Clock(dut.clk, 10, "ns").start(start_high=False)
    await ClockCycles(dut.clk, 1)
    await FallingEdge(dut.clk)
    dut.rst.value = 0


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def axi_client(dut):
    """Answers with each text's [end, channel] pairs."""
    dut.load_enable.value = dut.s_axis_tvalid.value = 0
    await reset(dut)
    source = AxiStreamSource(AxiStreamBus.from_prefix(dut, "s_axis"), dut.clk, dut.rst)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(dut, "m_axis"), dut.clk, dut.rst)
    source.set_pause_generator(pauses(1))
    sink.set_pause_generator(pauses(2))

    for address, word in enumerate(IMAGE):
        dut.load_enable.value, dut.load_address.value, dut.load_data.value = 1, address, word
        await RisingEdge(dut.clk)
    dut.load_enable.value = 0

    # A reset in the middle of a frame must drop that frame and keep the patterns.
    await source.send(b"".join(TEXTS) * 10)
    await ClockCycles(dut.clk, 100)
    dut.rst.value = 1
    await RisingEdge(dut.clk)
    dut.rst.value = 0

    for text in TEXTS:
        await source.send(AxiStreamFrame(text) if text else AxiStreamFrame(b"\0", tkeep=[0]))
    width, report_bytes = len(dut.s_axis_tkeep), len(dut.m_axis_tdata) // 8
    answers = []
    for _ in TEXTS:
        frame, pairs = (await sink.recv()).tdata, []
        for offset in range(0, len(frame), report_bytes):
            beat = int.from_bytes(frame[offset : offset + 4], "little")
            hits = int.from_bytes(frame[offset + 4 : offset + report_bytes], "little")
            pairs += [(beat * width + i % width + 1, i // width) for i in range(hits.bit_length()) if hits >> i & 1]
        answers.append(sorted(pairs))
    (DIRECTORY / "answers.json").write_text(json.dumps(answers))


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def bus_client(dut):
    """A memory and an arbiter. Answers with word 0 after each search."""
    dut.start.value = dut.bus_grant.value = dut.data_in.value = 0
    await reset(dut)
    withheld, noise, answers = pauses(3), random.Random(4), []
    for text in TEXTS:
        words = [int.from_bytes(text[i : i + 4], "little") for i in range(0, len(text), 4)]
        memory = [IMAGE[0], len(words), *IMAGE[2:], *words]
        dut.start.value, data = 1, 0
        while not dut.done.value:
            dut.data_in.value = data
            dut.bus_grant.value = granted = bool(dut.bus_request.value) and not next(withheld)
            await ReadOnly()
            data = noise.getrandbits(32)
            if dut.strobe.value:
                assert granted
                if dut.read_write.value:
                    data = memory[int(dut.address_out.value)]
                else:
                    memory[int(dut.address_out.value)] = int(dut.data_out.value)
            await FallingEdge(dut.clk)
        await ClockCycles(dut.clk, 3, rising=False)
        assert (int(dut.done.value), int(dut.bus_request.value), int(dut.status.value)) == (1, 0, 19)
        answers.append(memory[0])
        dut.start.value = 0
        await FallingEdge(dut.clk)
    (DIRECTORY / "answers.json").write_text(json.dumps(answers))
