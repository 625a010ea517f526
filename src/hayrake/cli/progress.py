"""A progress bar on standard error, which appears only once a job has proved long."""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DELAY = 1.0  # seconds


class Progress:
    def __init__(self, paths: list[bytes | None]) -> None:
        self.paths, self.began = paths, time.monotonic()
        self.bar: Any = None

    def update(self, reached: int) -> None:
        """`reached` is how many bytes of the inputs are done."""
        if self.bar is not None:
            self.bar.update(reached - self.bar.n)
        elif time.monotonic() > self.began + DELAY:
            from tqdm import tqdm

            sizes = [os.path.getsize(path) for path in self.paths if path and os.path.isfile(path)]
            total = sum(sizes) if sizes and len(sizes) == len(self.paths) else None  # a tree's is not known
            self.bar = tqdm(total=total, initial=reached, unit="B", unit_scale=True, leave=False, miniters=1)

    def clear(self) -> None:
        """Make way for other text. The next update draws the bar again."""
        if self.bar is not None:
            self.bar.clear()

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
