# What the C library and CPython offer and Cython does not declare for use without the GIL.
from hayrake.base.types cimport Size

cdef extern from "<sys/mman.h>" nogil:
    """
    #ifndef MADV_HUGEPAGE
    #define MADV_HUGEPAGE MADV_NORMAL
    #endif
    #ifndef MREMAP_MAYMOVE
    #define mremap(...) MAP_FAILED
    #endif
    """
    enum: MADV_HUGEPAGE, MREMAP_MAYMOVE
    void *mremap(void *address, Size size, Size new_size, int flags)

cdef extern from "<time.h>" nogil:
    """
    static inline double now(void) { struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t); return t.tv_sec + 1e-9 * t.tv_nsec; }
    """
    double now()

cdef extern from "<stdlib.h>" nogil:
    void *aligned_alloc(Size alignment, Size size)

cdef extern from "Python.h":
    """
    #define new_tuple(subclass, arguments) PyTuple_Type.tp_new((PyTypeObject *)(subclass), arguments, NULL)
    """
    object new_tuple(object subclass, object arguments)

cdef extern from "Python.h" nogil:
    void PyObject_GC_UnTrack(void *container)
    bint PyUnicode_IS_ASCII(object text)
    int PyUnicode_KIND(object text)
    void *PyUnicode_DATA(object text)
    Size PyUnicode_GET_LENGTH(object text)
    int PyUnicode_READY(object text) except -1
