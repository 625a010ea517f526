"""`Block`: flat memory that Python owns and compiled code can grow without the GIL."""

from __future__ import annotations

import cython
from cython import pointer
from cython.cimports.cpython.buffer import PyBuffer_FillInfo
from cython.cimports.cpython.memoryview import PyMemoryView_GET_BUFFER
from cython.cimports.hayrake.base.system import MADV_HUGEPAGE, MREMAP_MAYMOVE, aligned_alloc, mremap
from cython.cimports.hayrake.base.types import PADDING, Size, u8
from cython.cimports.libc.stdlib import free, malloc
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.posix.mman import (
    MAP_ANONYMOUS,
    MAP_FAILED,
    MAP_PRIVATE,
    PROT_READ,
    PROT_WRITE,
    madvise,
    mmap,
    munmap,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# From this size up, memory comes in huge pages, which fault in ten times faster and spare the TLB.
HUGE_PAGE = cython.declare(Size, 2 << 20)
# From this size up, memory starts on a cache line, so that vectors load fast. Below it, speed of allocation counts.
SMALL = cython.declare(Size, 512)


@cython.final
@cython.freelist(16)
@cython.no_gc
@cython.cclass
class Block:
    """`size` bytes at `data`, followed by at least PADDING more that may be read. Growing it may move it."""

    def __init__(self) -> None:
        self.size = 0

    def reserve(self, capacity: Size) -> cython.int:
        """Make room for `capacity` bytes, keeping the first `size`."""
        if capacity <= self.capacity and self.data:
            return 0
        capacity = max(capacity, 2 * self.capacity)
        total: Size = capacity + PADDING
        data: pointer[u8]
        if capacity < SMALL:
            data = cython.cast(pointer[u8], malloc(total))
        elif total < HUGE_PAGE:
            data = cython.cast(pointer[u8], aligned_alloc(64, total + 63 & -64))
        else:
            total = (total + HUGE_PAGE - 1) & -HUGE_PAGE
            if self.capacity + PADDING >= HUGE_PAGE:  # move the pages, where the system can, and not their contents
                mapping = mremap(self.data, self.capacity + PADDING, total, MREMAP_MAYMOVE)
                if mapping != MAP_FAILED:
                    self.data, self.capacity = cython.cast(pointer[u8], mapping), total - PADDING
                    return 0
            mapping = mmap(cython.NULL, total, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
            data = cython.cast(pointer[u8], cython.NULL if mapping == MAP_FAILED else mapping)
            madvise(mapping, total, MADV_HUGEPAGE)
        if not data:
            raise MemoryError
        if self.size:
            memcpy(data, self.data, self.size)
        self.release()
        self.data, self.capacity = data, total - PADDING
        return 0

    def extend(self, size: Size) -> pointer[u8]:
        """Grow by `size` bytes of no particular value, and return the first of them."""
        self.reserve(self.size + size)
        self.size += size
        return self.data + self.size - size

    def append(self, data: cython.p_const_void, size: Size) -> cython.int:
        if size:
            memcpy(self.extend(size), data, size)
        return 0

    def release(self) -> cython.void:
        if self.capacity + PADDING >= HUGE_PAGE:
            munmap(self.data, self.capacity + PADDING)
        elif self.capacity >= 0:
            free(self.data)

    def __dealloc__(self) -> None:
        self.release()

    def __getbuffer__(self, view: pointer[cython.Py_buffer], flags: cython.int) -> None:
        if not self.data:
            self.reserve(0)
        PyBuffer_FillInfo(view, self, self.data, self.size, True, flags)

    def __len__(self) -> Size:
        return self.size


def zeros(size: Size) -> Block:
    block: Block = Block.__new__(Block)
    if size >= HUGE_PAGE // 2:  # a whole huge page is quicker to get than half of one in small pages
        block.reserve(max(size, HUGE_PAGE - PADDING))
    block.extend(size)
    if block.capacity + PADDING < HUGE_PAGE:
        memset(block.data, 0, size + PADDING)
    return block


def borrow(buffer: Any) -> Block:
    """Another object's bytes, in place and read-only. Whoever needs the padding must see that it is there."""
    block: Block = Block.__new__(Block)
    block.lender = memoryview(buffer).cast("B")
    view = PyMemoryView_GET_BUFFER(block.lender)
    block.data, block.size, block.capacity = cython.cast(pointer[u8], view.buf), view.len, -1
    return block
