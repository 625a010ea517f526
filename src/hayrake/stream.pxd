from cython cimport pymutex

from hayrake.base.types cimport Size
from hayrake.mapped cimport MappedFile
from hayrake.scan.foresight cimport Foresight
from hayrake.scan.layout cimport Span
from hayrake.scan.scanner cimport Scanner
from hayrake.scan.seam cimport Seam
from hayrake.scan.sinks cimport Collector
from hayrake.scan.source cimport Source

cdef class Outbox(Collector):
    cdef Size foreseen

    cdef int take(self, const Span *spans, Size count) except -1 nogil

cdef class Stream:
    cdef object matcher
    cdef Scanner scanner
    cdef MappedFile file
    cdef Seam seam
    cdef Outbox outbox
    cdef Foresight foresight
    cdef pymutex lock  # the scan gives up the GIL

    cdef int search(self, list[Source] sources) except -1
    cdef int add_foreseen(self, Foresight foresight, Source tail) except -1

cdef Stream new_stream(object matcher, Scanner scanner, int want, MappedFile file)
