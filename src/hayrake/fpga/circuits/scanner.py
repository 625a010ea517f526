"""The AXI4-Stream shell of the `stream` and `sieve` cores.

The pipeline inside never stalls, so no enable has to reach every register within a clock. The input is held off
instead, while the output queue still has room for every beat in flight.
"""

from abc import abstractmethod
from collections.abc import Iterator

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.fifo import SyncFIFOBuffered
from amaranth.lib.wiring import In, Out

from hayrake.fpga.circuits.window import Window, delayed

BEAT_NUMBER_BITS = 32
QUEUE_DEPTH = 17  # One 16-deep LUT RAM and its output register.


class Scanner(wiring.Component):
    """Reports, for each input beat, the bytes at which something ends, in `channels` rows of `width` bits.

    A subclass looks at up to `reach` bytes that end at each byte, and answers `latency` clocks later. No beat is
    taken for `load_latency` clocks after a word is loaded.
    """

    latency: int
    load_latency = 0

    def __init__(self, *, width: int, channels: int, reach: int, image_words: int, image_bits: int) -> None:
        self.width = width
        self.reach = reach
        self.image_bits = image_bits
        super().__init__(
            {
                "s_axis_tdata": In(8 * width),
                "s_axis_tkeep": In(width),
                "s_axis_tlast": In(1),
                "s_axis_tvalid": In(1),
                "s_axis_tready": Out(1),
                "m_axis_tdata": Out(BEAT_NUMBER_BITS + 8 * -(-width * channels // 8)),
                "m_axis_tlast": Out(1),
                "m_axis_tvalid": Out(1),
                "m_axis_tready": In(1),
                "load_address": In(range(image_words)),
                "load_data": In(image_bits),
                "load_enable": In(1),
            }
        )

    @abstractmethod
    def detect(self, m: Module, window: Window, ends: range) -> list[Value]:
        """For each channel, a bit for each of `ends`: whether something ends just before that byte of the window."""

    def decode(self, report: int) -> Iterator[tuple[int, int]]:
        """The `(end, channel)` pairs in one word of `m_axis_tdata`. `end` is half-open, from the frame's start."""
        hits, beat = divmod(report, 1 << BEAT_NUMBER_BITS)
        for bit in range(hits.bit_length()):
            if hits >> bit & 1:
                channel, lane = divmod(bit, self.width)
                yield beat * self.width + lane + 1, channel

    def registered_load_port(self, m: Module) -> tuple[Value, Value, Value]:
        """The load port's address, data and enable, a clock late."""
        return (
            delayed(m, self.load_address, "write_address"),
            delayed(m, self.load_data, "write_data"),
            delayed(m, self.load_enable, "write_enable", reset=True),
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        accepted = self.s_axis_tvalid & self.s_axis_tready
        between_frames = Signal(init=1)
        with m.If(accepted):
            m.d.sync += between_frames.eq(self.s_axis_tlast)

        m.submodules.window = window = Window(self.width, 1 + -(-(self.reach - 1) // self.width))
        m.d.comb += [
            window.word.eq(delayed(m, self.s_axis_tdata, "beat")),
            window.is_text.eq(1),
            window.shift.eq(delayed(m, accepted, "accepted", reset=True)),
            window.forget.eq(delayed(m, between_frames, "first_beat")),
        ]
        size = len(window.bytes)
        channels = self.detect(m, window, range(size - self.width + 1, size + 1))

        detected_after = 2 + self.latency  # The input register and the window come first.
        keep = delayed(m, self.s_axis_tkeep, "keep", detected_after)
        hits = delayed(m, Cat(channel & keep for channel in channels), "hits")
        last = delayed(m, self.s_axis_tlast, "last", detected_after + 1)
        valid = delayed(m, window.shift, "valid", detected_after, reset=True)
        self._report(m, hits, last, valid, in_flight=detected_after + 2)
        return m

    def _report(self, m: Module, hits: Value, last: Value, valid: Value, in_flight: int) -> None:
        """Queue the beats that have a hit or end a frame."""
        beat_number = Signal(BEAT_NUMBER_BITS)
        with m.If(valid):
            m.d.sync += beat_number.eq(beat_number + 1)
            with m.If(last):
                m.d.sync += beat_number.eq(0)

        entry = Cat(last, beat_number, hits)
        m.submodules.queue = queue = SyncFIFOBuffered(width=len(entry), depth=QUEUE_DEPTH)
        m.d.comb += [
            queue.w_data.eq(delayed(m, entry, "entry")),
            queue.w_en.eq(delayed(m, valid & (last | hits.any()), "enqueue", reset=True)),
            Cat(self.m_axis_tlast, self.m_axis_tdata).eq(queue.r_data),
            self.m_axis_tvalid.eq(queue.r_rdy),
            queue.r_en.eq(self.m_axis_tready),
        ]
        recent_loads = Signal(self.load_latency)
        loads = Cat(self.load_enable, recent_loads)
        m.d.sync += recent_loads.eq(loads)
        # Two more beats can enter while these registers catch up, and the queue's output register is not counted on.
        has_room = delayed(m, queue.level, "level", reset=True) < QUEUE_DEPTH - in_flight - 3
        m.d.sync += self.s_axis_tready.eq(has_room & ~loads[:-1].any())
