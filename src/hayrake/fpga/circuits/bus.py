"""The `bus` core: the module of Çakıcı and Şahin (Journal of Advanced Technology Sciences 2(2), 2013).

A bus master that reads a pattern and a text from 32-bit memory, tests four positions for each word read, and writes
the byte address of the first match to word 0. Comments give the paper's names in brackets.
"""

from enum import IntEnum

from amaranth import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from hayrake.fpga.circuits.comparator import compare
from hayrake.fpga.circuits.window import Window, delayed

WORD_BYTES = 4
PATTERN_WORDS = 5
PATTERN_BYTES = PATTERN_WORDS * WORD_BYTES
WINDOW_WORDS = PATTERN_WORDS + 1
POINTER_BITS = 30  # So that a byte address fits the result word.

RESULT_WORD, LENGTH_WORD, START_WORD, FIRST_PATTERN_WORD = range(4)
PARAMETER_WORDS = FIRST_PATTERN_WORD + PATTERN_WORDS
NO_MATCH = 0xFFFF_FFFF


class State(IntEnum):
    """The values of `status`. The states that have no name here count up to the next one that has."""

    IDLE = 0  # [Reset]
    WAIT_FOR_BUS = 1  # [Bekle]
    SKIP_RESULT = 2  # [Inc PC]
    READ_PARAMETERS = 3  # [A_1 to A_7]
    AWAIT_PARAMETERS = 10  # [A_8, A_9]
    FILL_WINDOW = 12  # [A_10 to A_14]
    SEARCH = 17  # [A_15]
    WRITE_RESULT = 18  # [Yaz]
    DONE = 19  # [Son]


class BusCircuit(wiring.Component):
    """An access happens in each clock that has `strobe` high. Read data is due in the next clock, granted or not."""

    def __init__(self) -> None:
        super().__init__(
            {
                "start": In(1),
                "bus_grant": In(1),
                "data_in": In(32),
                "address_out": Out(32),
                "data_out": Out(32),
                "bus_request": Out(1),
                "read_write": Out(1),
                "strobe": Out(1),
                "status": Out(5),
                "done": Out(1),
            }
        )

    def elaborate(self, platform: object) -> Module:
        m = Module()
        reading_parameter = self._granted_in(State.READ_PARAMETERS, State.AWAIT_PARAMETERS)
        stepping = self._granted_in(State.FILL_WINDOW, State.WRITE_RESULT)
        pointer, reading_text, exhausted = self._address_unit(m, reading_parameter, stepping)
        hits, window = self._comparator_unit(m, stepping, reading_text)

        with m.If(self.status == State.SEARCH):
            # The pointer runs on while a word is on its way, so it leads the window by more than the window's depth.
            lead = delayed(m, WINDOW_WORDS + window.shift + stepping, "lead")
            lane = delayed(m, Mux(hits[0], 0, Mux(hits[1], 1, Mux(hits[2], 2, 3))), "lane")
        m.d.comb += [
            self.data_out.eq(Cat(lane, pointer - lead)),
            self.read_write.eq(self.status != State.WRITE_RESULT),
            self.strobe.eq(reading_parameter | reading_text | self._granted_in(State.WRITE_RESULT, State.DONE)),
            self.bus_request.eq(self._in(State.WAIT_FOR_BUS, State.DONE)),
            self.done.eq(self.status == State.DONE),
        ]
        self._controller(m, found=hits.any(), drained=exhausted & ~window.is_text & ~window.marks.any())
        return m

    def _in(self, first: int, stop: int) -> Value:
        return self.status.matches(*range(first, stop))

    def _granted_in(self, first: int, stop: int) -> Value:
        return self._in(first, stop) & self.bus_grant

    def _arriving(self, m: Module, first_word: int, count: int = 1) -> Value:
        """Whether `data_in` holds one of `count` parameter words."""
        state = State.READ_PARAMETERS + first_word - LENGTH_WORD
        return delayed(m, self._granted_in(state, state + count), f"word_{first_word}_arriving", reset=True)

    def _controller(self, m: Module, found: Value, drained: Value) -> None:
        with m.Switch(self.status):
            with m.Case(State.IDLE):
                m.d.sync += self.status.eq(Mux(self.start, State.WAIT_FOR_BUS, State.IDLE))
            with m.Case(State.SEARCH):
                m.d.sync += self.status.eq(Mux(found, State.WRITE_RESULT, Mux(drained, State.DONE, State.SEARCH)))
            with m.Case(State.DONE):
                m.d.sync += self.status.eq(Mux(self.start, State.DONE, State.IDLE))
            with m.Default():
                m.d.sync += self.status.eq(self.status + self.bus_grant)

    def _address_unit(self, m: Module, reading_parameter: Value, stepping: Value) -> tuple[Value, Value, Value]:
        """The text pointer, whether text is being read, and whether all of it has been."""
        remaining = Signal(POINTER_BITS, reset_less=True)  # [Uzunluk]
        pointer = Signal(POINTER_BITS, reset_less=True)  # [BasAdres]
        parameter = Signal(range(PARAMETER_WORDS))  # [PC]; it wraps round to the result word.
        exhausted = remaining == 0  # [SifirUz]
        reading_text = stepping & ~exhausted

        length_arriving, start_arriving = self._arriving(m, LENGTH_WORD), self._arriving(m, START_WORD)
        with m.If(length_arriving):
            m.d.sync += remaining.eq(self.data_in)
        with m.Elif(reading_text):
            m.d.sync += remaining.eq(remaining - 1)
        with m.If(start_arriving):
            m.d.sync += pointer.eq(self.data_in)
        with m.Elif(stepping):
            m.d.sync += pointer.eq(pointer + 1)
        with m.If(reading_parameter | self._granted_in(State.SKIP_RESULT, State.READ_PARAMETERS)):
            m.d.sync += parameter.eq(parameter + 1)

        m.d.comb += self.address_out.eq(Mux(self._in(State.FILL_WINDOW, State.WRITE_RESULT), pointer, parameter))
        return pointer, reading_text, exhausted

    def _comparator_unit(self, m: Module, stepping: Value, reading_text: Value) -> tuple[Value, Window]:
        """A hit for each byte of the window's oldest word, and the window."""
        m.submodules.text = text = Window(WORD_BYTES, WINDOW_WORDS)  # [A0 to A23]
        m.submodules.pattern = pattern = Window(WORD_BYTES, PATTERN_WORDS)  # [B0 to B19]
        m.d.comb += [
            text.word.eq(self.data_in),
            # Past the text's end, unmarked words push the last ones on to the comparators.
            text.shift.eq(delayed(m, stepping, "stepped", reset=True)),
            text.is_text.eq(delayed(m, reading_text, "text_arriving", reset=True)),
            text.forget.eq(self.status == State.WAIT_FOR_BUS),
            pattern.word.eq(self.data_in),
            pattern.shift.eq(self._arriving(m, FIRST_PATTERN_WORD, PATTERN_WORDS)),
        ]
        care = Signal(PATTERN_BYTES, reset_less=True)
        with m.If(pattern.shift):
            m.d.sync += care.eq(Cat(care[WORD_BYTES:], *(self.data_in.word_select(i, 8).any() for i in range(4))))

        hits = Signal(WORD_BYTES)
        for lane in range(WORD_BYTES):
            equal = compare(m, text, lane, pattern.bytes, care, care, pipelined=False)
            m.d.comb += hits[lane].eq(equal & text.marks[0])
        return hits, text


def _to_words(data: bytes) -> list[int]:
    """`data` as memory words, first byte lowest, padded with zeros."""
    return [int.from_bytes(data[i : i + WORD_BYTES], "little") for i in range(0, len(data), WORD_BYTES)]


def bus_image(pattern: bytes, wildcard: int | None) -> list[int]:
    """The parameter block, for an empty text that follows it directly."""
    masked = bytes(0 if byte == wildcard else byte for byte in pattern)
    return [NO_MATCH, 0, PARAMETER_WORDS, *_to_words(masked.ljust(PATTERN_BYTES, b"\0"))]


def with_text(image: list[int], text: bytes) -> list[int]:
    """The whole memory for a search of `text`."""
    memory = image + _to_words(text)
    memory[LENGTH_WORD] = len(memory) - len(image)
    return memory


def match_start(memory: list[int], pattern_length: int, text_length: int) -> int | None:
    """The offset in the text of the match that a finished search left in `memory`."""
    if memory[RESULT_WORD] == NO_MATCH:
        return None
    start = memory[RESULT_WORD] - WORD_BYTES * memory[START_WORD]
    # The circuit takes trailing wildcards for padding, so it lets them hang over the end. No later match could fit.
    return start if start + pattern_length <= text_length else None
