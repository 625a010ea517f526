from hayrake.base.memory cimport Block
from hayrake.base.types cimport Bytes, Size
from hayrake.scan.source cimport Source

cdef class Rows:
    cdef readonly Size count, null_count
    cdef readonly Block nulls
    cdef readonly bint unicode, typed
    cdef Size first, done
    cdef Size likely_size  # of all the text, or 0 if it is not known
    cdef Block text, offsets

    cdef int open(self, Size count, bint unicode, bint typed) except -1
    cdef Size locate(self, Size row, Bytes *text) except? -2
    cdef int gather(self, Source batch, Size size, Size most) except? -1
    cdef Source next_batch(self, Size size)
    cdef void mark_null(self, Size row) noexcept

cdef class ObjectRows(Rows):
    cdef readonly list items
    cdef Block scratch
    cdef Size first_text

    cdef Size convert(self, Size row, object item, Bytes *text) except -2

cdef class CodedRows(Rows):
    cdef Rows values
    cdef object owner
    cdef Bytes codes, validity
    cdef Size skipped
    cdef int width
    cdef bint is_signed

    cdef Size code_at(self, Size row) except -2
    cdef Block spread(self, Block numbers, Size width)

cdef object text_object(Bytes text, Size size, bint unicode)
