"""What patterns mean, as users write them."""

from __future__ import annotations

from hayrake.base.strings import Strings, pack


def from_hex(patterns: Strings) -> Strings:
    decoded = []
    for index, pattern in enumerate(patterns):
        text = pattern if isinstance(pattern, str) else pattern.decode("latin-1")
        try:
            decoded.append(bytes.fromhex(text))
        except ValueError:
            raise ValueError(f"pattern {index} ({text[:40]!r}) is not pairs of hex digits") from None
        if not decoded[-1]:
            raise ValueError(f"pattern {index} is empty, and would match everywhere")
    packed = pack(decoded, "pattern")
    return Strings(packed.text, packed.offsets, False)
