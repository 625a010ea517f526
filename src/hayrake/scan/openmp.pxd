cdef extern from "<omp.h>" nogil:
    enum: omp_pause_soft
    int omp_pause_resource_all(int kind)
