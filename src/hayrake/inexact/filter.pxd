from hayrake.base.types cimport Size
from hayrake.inexact.checker cimport Checker

cdef class Filter:
    cdef int run(self, Checker checker, Size first, Size stop) except? -1 nogil
