"""Each kind of container: how to read its `Rows`, and how to give results back in the same kind.

A library is looked for in `sys.modules`, and never imported first: whoever has one of its columns has imported it.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence

from hayrake.base.strings import Strings, pack
from hayrake.sources.arrow_rows import OffsetRows, ViewRows, bitmap
from hayrake.sources.rows import CodedRows, ObjectRows, Rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeAlias

    from hayrake.base.memory import Block

    Texts: TypeAlias = Strings | list[Any]

# The formats of Arrow's C interface. Strings are "u", and binaries "z".
ARROW_TEXTS = ("u", "U", "vu", "z", "Z", "vz")
ARROW_CODE_WIDTHS = {"c": 1, "s": 2, "i": 4, "l": 8}


class Column:
    """A list, and the base of the other containers. Results come with one entry for each of the `parts`."""

    def __init__(self, container: Any) -> None:
        self.container = container
        self.parts = self.read()

    def read(self) -> list[Rows]:
        return [ObjectRows(self.container if type(self.container) is list else list(self.container))]

    def of_numbers(self, numbers: list[Block], as_bools: bool) -> Any:
        return self.parts[0].listed(numbers[0], as_bools)

    def of_texts(self, texts: list[Texts]) -> Any:
        if isinstance(texts[0], list):
            return texts[0]
        return [None if null else text for text, null in zip(texts[0], bytes(self.parts[0].nulls), strict=True)]


class ArrowColumn(Column):
    """Anything with the Arrow PyCapsule interface. Results are nanoarrow arrays, which have it too."""

    def read(self) -> list[Rows]:
        import nanoarrow as na

        stream = na.c_array_stream(self.container)
        schema = stream.get_schema()
        values = schema if schema.dictionary is None else schema.dictionary
        if values.format not in (*ARROW_TEXTS, "n"):
            name = getattr(self.container, "dtype", None) or getattr(self.container, "type", None)
            raise wrong_type(self.container, name or na.Schema(schema).type.name.lower())
        return [arrow_rows(array) for array in stream] or [Rows(0, values.format.lower()[-1] != "z", False)]

    def of_numbers(self, numbers: list[Block], as_bools: bool) -> Any:
        import nanoarrow as na

        if as_bools:
            return self.joined(na.bool_(), [[bitmap(flags, False)] for flags in numbers])
        return self.joined(na.int64(), [[counts] for counts in numbers])

    def of_texts(self, texts: list[Texts]) -> Any:
        import nanoarrow as na

        unicode = self.parts[0].unicode
        blank = "" if unicode else b""
        packed = [pack([t or blank for t in part], "row") if isinstance(part, list) else part for part in texts]
        kind = na.large_string() if unicode else na.large_binary()
        return self.joined(kind, [[strings.offsets, strings.text] for strings in packed])

    def joined(self, kind: Any, buffers: list[list[Block]]) -> Any:
        import nanoarrow as na

        arrays = []
        for rows, data in zip(self.parts, buffers, strict=True):
            validity = bitmap(rows.nulls, True) if rows.null_count else None
            arrays.append(na.c_array_from_buffers(kind, rows.count, [validity, *data], rows.null_count))
        return self.wrap(na.Array.from_chunks(arrays))

    def wrap(self, array: Any) -> Any:
        return array


class PolarsColumn(ArrowColumn):
    def read(self) -> list[Rows]:
        if self.container.dtype.is_object():  # which it would export as pointers
            raise wrong_type(self.container, self.container.dtype)
        return super().read()

    def wrap(self, array: Any) -> Any:
        return sys.modules["polars"].Series(sys.modules["nanoarrow"].c_array_stream(array)).alias(self.container.name)


class PyArrowColumn(ArrowColumn):
    def wrap(self, array: Any) -> Any:
        pa = sys.modules["pyarrow"]
        return pa.chunked_array(array) if isinstance(self.container, pa.ChunkedArray) else pa.array(array)

    def of_texts(self, texts: list[Texts]) -> Any:
        pa = sys.modules["pyarrow"]
        result = super().of_texts(texts)
        kind = getattr(self.container.type, "value_type", self.container.type)
        too_long = result.nbytes >= 1 << 31
        return result if too_long or kind == pa.null() or isinstance(kind, pa.BaseExtensionType) else result.cast(kind)


class NumPyColumn(Column):
    def read(self) -> list[Rows]:
        if self.container.ndim != 1:
            raise TypeError(f"a column must have one dimension, and this ndarray has {self.container.ndim}")
        if self.container.dtype.kind not in "OSTU":
            raise wrong_type(self.container, self.container.dtype)
        return [ObjectRows(self.container.tolist())]

    def of_numbers(self, numbers: list[Block], as_bools: bool) -> Any:
        if self.parts[0].null_count and not hasattr(self.container, "mask"):
            return sys.modules["numpy"].array(super().of_numbers(numbers, as_bools), object)
        return self.masked(as_ndarray(numbers, bool if as_bools else "int64"))

    def of_texts(self, texts: list[Texts]) -> Any:
        dtype, items = self.container.dtype, super().of_texts(texts)
        if dtype.kind in "SU":  # the width must be free to grow
            dtype, items = dtype.kind, [item or "" for item in items]
        return self.masked(sys.modules["numpy"].array(items, dtype))

    def masked(self, values: Any) -> Any:
        if not hasattr(self.container, "mask"):
            return values
        return sys.modules["numpy"].ma.masked_array(values, as_ndarray([self.parts[0].nulls], bool))


class PandasColumn(Column):
    """A Series, an Index, or the array of one."""

    def read(self) -> list[Rows]:
        pd = sys.modules["pandas"]
        if isinstance(self.container, pd.MultiIndex):
            raise wrong_type(self.container, "tuples")
        self.array = getattr(self.container, "array", self.container)
        self.arrow = None
        if isinstance(self.array, pd.arrays.ArrowExtensionArray):
            self.arrow = PyArrowColumn(self.array.__arrow_array__())
            return self.arrow.parts
        values = self.array.categories if isinstance(self.array, pd.Categorical) else self.array
        if len(values) and values.dtype.kind not in "OSU":
            raise wrong_type(self.container, self.container.dtype)
        parts = [] if values is self.array else PandasColumn(values).parts
        rows = parts[0] if len(parts) == 1 else ObjectRows(sys.modules["numpy"].asarray(values, object).tolist())
        if values is self.array:
            return [rows]
        codes = sys.modules["numpy"].ascontiguousarray(self.array.codes)
        return [CodedRows(codes, rows, len(codes), codes.ctypes.data, codes.itemsize, True)]

    def of_numbers(self, numbers: list[Block], as_bools: bool) -> Any:
        arrays = sys.modules["pandas"].arrays
        nullable, dtype = (arrays.BooleanArray, "bool") if as_bools else (arrays.IntegerArray, "int64")
        return self.wrap(nullable(as_ndarray(numbers, dtype), as_ndarray([rows.nulls for rows in self.parts], bool)))

    def of_texts(self, texts: list[Texts]) -> Any:
        pd = sys.modules["pandas"]
        dtype = getattr(self.array, "categories", self.array).dtype
        if self.arrow is None:
            is_text = isinstance(dtype, pd.StringDtype | pd.ArrowDtype)
            return self.wrap(pd.array(super().of_texts(texts), dtype if is_text else object))
        chunks = self.arrow.of_texts(texts)
        return self.wrap(
            dtype.__from_arrow__(chunks) if isinstance(dtype, pd.StringDtype) else pd.arrays.ArrowExtensionArray(chunks)
        )

    def wrap(self, array: Any) -> Any:
        pd = sys.modules["pandas"]
        if isinstance(self.container, pd.Series):
            return pd.Series(array, self.container.index, array.dtype, self.container.name, copy=False)
        return pd.Index(array, array.dtype, name=self.container.name) if isinstance(self.container, pd.Index) else array


CONTAINERS = [
    ("polars", lambda pl: pl.Series, PolarsColumn),
    ("pandas", lambda pd: (pd.Series, pd.Index, pd.api.extensions.ExtensionArray), PandasColumn),
    ("pyarrow", lambda pa: (pa.Array, pa.ChunkedArray), PyArrowColumn),
    ("numpy", lambda np: np.ndarray, NumPyColumn),
]


def open_column(container: Any) -> Column:
    if type(container) is list:
        return Column(container)
    for library, types, column in CONTAINERS:
        if sys.modules.get(library) and isinstance(container, types(sys.modules[library])):  # type: ignore[no-untyped-call]
            return column(container)
    name = type(container).__name__
    if hasattr(type(container), "columns"):
        raise TypeError(f"a column is needed, not a whole {name}: pick one of its columns")
    if hasattr(type(container), "__arrow_c_stream__") or hasattr(type(container), "__arrow_c_array__"):
        return ArrowColumn(container)
    if isinstance(container, Sequence | Iterator) and not isinstance(container, str | bytes | bytearray | memoryview):
        return Column(container)
    raise TypeError(f"a column must be a list of strings, or a NumPy, pandas, Polars or Arrow column, not {name}")


def arrow_rows(array: Any) -> Rows:
    layout = array.schema.format
    if layout == "n":
        return ObjectRows([None] * array.length)
    if array.dictionary is not None:
        validity, codes = array.buffers
        width, values = ARROW_CODE_WIDTHS[layout.lower()], arrow_rows(array.dictionary)
        return CodedRows(array, values, array.length, codes, width, layout.islower(), validity, array.offset)
    if layout.startswith("v"):
        return ViewRows(array, layout == "vu")
    return OffsetRows(array, layout in "uU", layout.isupper())


def as_ndarray(blocks: list[Block], dtype: object) -> Any:
    np = sys.modules["numpy"]
    return np.concatenate([np.frombuffer(block, dtype) for block in blocks])


def wrong_type(container: object, dtype: object) -> TypeError:
    return TypeError(f"a column must hold strings or bytes, and this {type(container).__name__} holds {dtype}")
