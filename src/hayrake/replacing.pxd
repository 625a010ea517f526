from hayrake.base.types cimport Size
from hayrake.scan.matches cimport Matches
from hayrake.scan.scanner cimport Scanner
from hayrake.scan.sinks cimport Collector

cdef class Replacer:
    cdef object choices, keys
    cdef int form
    cdef bint suits_bytes, suits_str  # once that has been checked
    cdef Size size, longest_patched

    cdef bint suits(self, object new) except -1
    cdef object apply(self, object matcher, Scanner scanner, Collector sink, object haystack)
    cdef object patch(self, Scanner scanner, Collector sink, object text)
    cdef object choose(self, object text, Matches matches, Size index)
