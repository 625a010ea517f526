from hayrake.base.types cimport Size, u8
from hayrake.engines.records cimport Key

cdef void find_distances(Key key, Size considered, u8 *distances) noexcept
cdef str show_distances(Key key, u8 *distances)
