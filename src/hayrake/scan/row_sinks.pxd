from hayrake.base.memory cimport Block
from hayrake.base.types cimport Size, i64, u8
from hayrake.scan.matches cimport Matches
from hayrake.scan.scanner cimport Scanner
from hayrake.scan.sinks cimport Sink
from hayrake.scan.source cimport Source
from hayrake.scan.splicer cimport Splicer

cdef class RowSink(Sink):
    cdef Source batch
    cdef Size first, row

    cdef int search(self, Scanner scanner, Source batch, Size first) except? -1

cdef class RowCounter(RowSink):
    cdef Block numbers

cdef class RowMarker(RowCounter):
    cdef bint most_match

    cdef int probe(self, Scanner scanner, Size row) except -1

cdef class RowCollector(RowSink):
    cdef Matches matches
    cdef bint unicode
    cdef Block index

    cdef int count_characters(self, Size first) except -1

cdef class RowSplicer(Splicer):
    cdef Source batch
    cdef Size row
    cdef Block growths, touched

    cdef int rewrite_rows(self, Scanner scanner, Source batch, Block text, Block offsets) except -1
