"""The text window that every core looks through."""

from itertools import groupby

from amaranth import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In


class Window(wiring.Component):
    """A shift register of `depth` words of `width` bytes, with a mark on each word that holds text.

    `shift` takes in `word`, marked by `is_text`. `forget` unmarks the words that were already there.
    """

    def __init__(self, width: int, depth: int) -> None:
        super().__init__({"word": In(8 * width), "is_text": In(1), "shift": In(1), "forget": In(1)})
        self.width = width
        self.words = [Signal(8 * width, name=f"word_{age}", reset_less=True) for age in reversed(range(depth))]
        self.marks = Signal(depth)
        # Oldest first, like `words` and `marks`.
        self.bytes = [word[bit : bit + 8] for word in self.words for bit in range(0, 8 * width, 8)]

    def covers(self, start: int, needed: Value) -> Value:
        """Whether byte `start + i` is text for every `i` where `needed[i]` is set."""
        by_word = groupby(range(len(needed)), key=lambda i: (start + i) // self.width)
        return Cat(self.marks[word] | ~Cat(needed[i] for i in places).any() for word, places in by_word).all()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        with m.If(self.shift):
            m.d.sync += [older.eq(newer) for older, newer in zip(self.words, [*self.words[1:], self.word], strict=True)]
            m.d.sync += self.marks.eq(Cat(self.marks[1:], self.is_text))
        with m.If(self.forget):
            m.d.sync += self.marks.eq((self.is_text & self.shift) << len(self.marks) - 1)
        return m


def delayed(m: Module, value: Value, name: str, clocks: int = 1, *, reset: bool = False) -> Value:
    """`value` as it was `clocks` ago. Data needs no reset, which spares a net to every register."""
    for stage in range(clocks):
        register = Signal(len(value), name=f"{name}_{stage}" if clocks > 1 else name, reset_less=not reset)
        m.d.sync += register.eq(value)
        value = register
    return value
