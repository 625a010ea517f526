from hayrake.base.memory cimport Block
from hayrake.base.strings cimport Strings
from hayrake.base.types cimport Size, i64
from hayrake.scan.scanner cimport Scanner
from hayrake.scan.sinks cimport Sink
from hayrake.scan.source cimport Source

cdef class Splicer(Sink):
    cdef Strings replacements
    cdef Block kept
    cdef Source source
    cdef Block output
    cdef i64 copied

    cpdef Block rewrite(self, Scanner scanner, Source source, Block output=*)
    cdef int copy_to(self, i64 offset) except -1 nogil
