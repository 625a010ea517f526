from hayrake.base.strings cimport Strings

cpdef tuple sort_strings(Strings strings)
