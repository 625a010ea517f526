from hayrake.engines.dictionary cimport Dictionary

cdef dict build_bands(Dictionary dictionary)
