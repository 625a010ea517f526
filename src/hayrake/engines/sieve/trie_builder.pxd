from hayrake.engines.dictionary cimport Dictionary

cdef dict build_trie(Dictionary dictionary)
