cdef class Column:
    cdef readonly object container
    cdef readonly list parts

    cpdef list read(self)
    cpdef object of_numbers(self, list numbers, bint as_bools)
    cpdef object of_texts(self, list texts)
