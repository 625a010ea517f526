"""Hands the columns of `Matches` to data-frame libraries, through Arrow's PyCapsule interface."""

from array import array

import nanoarrow as na


def export_stream(columns: dict[str, memoryview]) -> object:
    count = len(columns["start"])
    types = {"l": na.int64(False), "i": na.int32(False), "B": na.large_string(False)}
    fields, children = {}, []
    for name, column in columns.items():
        # A column of bytes is one of one-character strings.
        buffers = [array("q", range(count + 1)), column] if column.format == "B" else [column]
        fields[name] = types[column.format]
        children.append(na.c_array_from_buffers(fields[name], count, [None, *buffers], null_count=0))
    table = na.c_array_from_buffers(na.struct(fields, False), count, [None], null_count=0, children=children)
    return na.c_array_stream(table).__arrow_c_stream__()
