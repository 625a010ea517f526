"""Vector instructions: their names in C (`*.h`, `vec.pxd`), and the choice of an instruction set at import."""

import os

from hayrake.simd.cpu import supported

INSTRUCTION_SET = os.environ.get("HAYRAKE_SIMD") or supported()[-1]
if INSTRUCTION_SET not in supported():
    raise ImportError(f"HAYRAKE_SIMD is {INSTRUCTION_SET!r}, but this CPU has only: {', '.join(supported())}")


def use_best_build(package_path: list[str]) -> None:
    """Called by each package with modules that are built once per instruction set."""
    package_path.insert(0, os.path.join(package_path[0], f"_{INSTRUCTION_SET}"))


use_best_build(__path__)
