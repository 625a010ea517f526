from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size, i64
from hayrake.jobs.layout cimport Entry
from hayrake.scan.layout cimport Span
from hayrake.scan.sinks cimport Sink
from hayrake.scan.source cimport Source
from hayrake.scan.worker cimport Worker

cdef Size entry_size(const Entry *entry) noexcept nogil
cdef Size next_byte(Bytes text, Size start, Size stop, int value) noexcept nogil
cdef Size after_last_byte(Bytes text, Size start, Size stop, int value) noexcept nogil
cdef bint is_byte_order_mark(Bytes text) noexcept nogil

cdef class Searcher(Sink):
    cdef readonly Size before, after, head_size
    cdef readonly int terminator
    cdef readonly bint whole_lines, nul_ends_line, crosses_lines
    cdef public bint satisfied, cancelled
    cdef public object send
    cdef bint numbers_lines
    cdef Worker worker
    cdef Source window
    cdef Block result
    cdef Size last_entry, counted
    cdef i64 lines

    cdef int emit(self, int kind, i64 offset, i64 number, Bytes text, Size size, const Span *spans, Size count) except -1 nogil
    cdef int mark(self, int kind, i64 offset, i64 number) except -1 nogil
    cdef void restart(self) noexcept nogil
    cdef int search_window(self, Bytes data, Size length, Size start, Size stop, i64 origin) except -1 nogil
    cdef int examine(self) except? -1 nogil
    cdef int scan(self, Source source) except -1 nogil
    cdef i64 line_at(self, Size position) noexcept nogil
