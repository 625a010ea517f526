"""A kind of `Column` for the containers of each library.

A library is looked for in `sys.modules`, and never imported first: whoever has one of its columns has imported it.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib import import_module

from hayrake.base.strings import Strings, pack
from hayrake.sources.arrow_rows import OffsetRows, ViewRows, bitmap
from hayrake.sources.column import Column
from hayrake.sources.rows import CodedRows, ObjectRows, Rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeAlias

    from hayrake.base.memory import Block

    Texts: TypeAlias = Strings | list[Any]

# The formats of Arrow's C interface. Strings are "u", binaries "z", and a column of only nulls "n".
ARROW_TEXTS = ("u", "U", "vu", "z", "Z", "vz", "n")
ARROW_CODE_WIDTHS = {"c": 1, "s": 2, "i": 4, "l": 8}
# Up to this size, a column of strings becomes a list and comes back in less time than Arrow's C interface takes.
SHORT_ROWS, SHORT_BYTES = 16, 4096


class ArrowColumn(Column):
    """Anything with the Arrow PyCapsule interface. Results are nanoarrow arrays, which have it too."""

    def read(self) -> list[Rows]:
        schema, arrays = self.export()
        values = schema if schema.dictionary is None else schema.dictionary
        if values.format not in ARROW_TEXTS:
            name = getattr(self.container, "dtype", None) or getattr(self.container, "type", None)
            raise wrong_type(self.container, name or nanoarrow().Schema(schema).type.name.lower())
        return list(map(arrow_rows, arrays)) or [Rows(0, values.format.lower()[-1] != "z", False)]

    def export(self) -> tuple[Any, Iterable[Any]]:
        """The schema and the arrays."""
        stream = nanoarrow().c_array_stream(self.container)
        return stream.get_schema(), stream

    def of_numbers(self, numbers: list[Block], as_bools: bool) -> Any:
        if as_bools:
            return self.joined("bool_", [[bitmap(flags, False)] for flags in numbers])
        return self.joined("int64", [[counts] for counts in numbers])

    def of_texts(self, texts: list[Texts]) -> Any:
        unicode = self.parts[0].unicode
        blank = "" if unicode else b""
        packed = [pack([t or blank for t in part], "row") if isinstance(part, list) else part for part in texts]
        kind = "large_string" if unicode else "large_binary"
        return self.joined(kind, [[strings.offsets, strings.text] for strings in packed])

    def joined(self, kind: str, buffers: list[list[Block]]) -> Any:
        arrays = []
        for rows, data in zip(self.parts, buffers, strict=True):
            validity = bitmap(rows.nulls, True) if rows.null_count else None
            arrays.append(self.array_of(kind, rows, [validity, *data]))
        return self.wrap(arrays)

    def array_of(self, kind: str, rows: Rows, buffers: list[Block | None]) -> Any:
        return nanoarrow().c_array_from_buffers(schema_of(kind), rows.count, buffers, rows.null_count)

    def wrap(self, arrays: list[Any]) -> Any:
        return nanoarrow().Array.from_chunks(arrays)


class PolarsColumn(ArrowColumn):
    def read(self) -> list[Rows]:
        if self.container.dtype.is_object():  # which it would export as pointers
            raise wrong_type(self.container, self.container.dtype)
        return super().read()

    def wrap(self, arrays: list[Any]) -> Any:
        whole = arrays[0] if len(arrays) == 1 else nanoarrow().c_array_stream(super().wrap(arrays))
        return sys.modules["polars"].Series(whole).alias(self.container.name)


class PyArrowColumn(ArrowColumn):
    """PyArrow's own constructors take a fraction of the time of nanoarrow's."""

    def export(self) -> tuple[Any, Iterable[Any]]:
        arrays = list(map(nanoarrow().c_array, getattr(self.container, "chunks", [self.container])))
        return (arrays[0].schema, arrays) if arrays else super().export()

    def array_of(self, kind: str, rows: Rows, buffers: list[Block | None]) -> Any:
        pa = sys.modules["pyarrow"]
        wrapped = [None if buffer is None else pa.py_buffer(buffer) for buffer in buffers]
        return pa.Array.from_buffers(getattr(pa, kind)(), rows.count, wrapped, rows.null_count)

    def wrap(self, arrays: list[Any]) -> Any:
        return sys.modules["pyarrow"].chunked_array(arrays) if hasattr(self.container, "chunks") else arrays[0]

    def of_texts(self, texts: list[Texts]) -> Any:
        pa = sys.modules["pyarrow"]
        result = super().of_texts(texts)
        kind = getattr(self.container.type, "value_type", self.container.type)
        if kind == result.type or kind == pa.null() or isinstance(kind, pa.BaseExtensionType):
            return result
        return result if result.get_total_buffer_size() >= 1 << 31 else result.cast(kind)


class ShortSeries(Column):
    def read(self) -> list[Rows]:
        return [ObjectRows(self.container.to_list())]

    def of_numbers(self, numbers: list[Block], as_bools: bool) -> Any:
        pl = sys.modules["polars"]
        return pl.Series(
            self.container.name, super().of_numbers(numbers, as_bools), pl.Boolean if as_bools else pl.Int64
        )

    def of_texts(self, texts: list[Texts]) -> Any:
        pl = sys.modules["polars"]
        return pl.Series(self.container.name, texts[0], pl.String)


class ShortArray(Column):
    def read(self) -> list[Rows]:
        return [ObjectRows(self.container.to_pylist())]

    def of_numbers(self, numbers: list[Block], as_bools: bool) -> Any:
        pa = sys.modules["pyarrow"]
        return pa.array(super().of_numbers(numbers, as_bools), pa.bool_() if as_bools else pa.int64())

    def of_texts(self, texts: list[Texts]) -> Any:
        return sys.modules["pyarrow"].array(texts[0], self.container.type)


def open_series(series: Any) -> Column:
    few_strings = len(series) <= SHORT_ROWS and type(series.dtype) is sys.modules["polars"].String
    return ShortSeries(series) if few_strings and series.estimated_size() <= SHORT_BYTES else PolarsColumn(series)


def open_array(array: Any) -> Column:
    pa = sys.modules["pyarrow"]
    few_strings = len(array) <= SHORT_ROWS and type(array) in (pa.StringArray, pa.LargeStringArray)
    return ShortArray(array) if few_strings and array.get_total_buffer_size() <= SHORT_BYTES else PyArrowColumn(array)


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


CONTAINERS: list[tuple[str, Callable[[Any], Any], Callable[[Any], Column]]] = [
    ("polars", lambda pl: pl.Series, open_series),
    ("pandas", lambda pd: (pd.Series, pd.Index, pd.api.extensions.ExtensionArray), PandasColumn),
    ("pyarrow", lambda pa: (pa.Array, pa.ChunkedArray), open_array),
    ("numpy", lambda np: np.ndarray, NumPyColumn),
]


def open_column(container: Any) -> Column:
    return column_for(type(container))(container)  # type: ignore[arg-type]


@lru_cache
def column_for(kind: type) -> Callable[[Any], Column]:
    for library, types, column in CONTAINERS:
        if sys.modules.get(library) and issubclass(kind, types(sys.modules[library])):
            return column
    if hasattr(kind, "columns"):
        raise TypeError(f"a column is needed, not a whole {kind.__name__}: pick one of its columns")
    if hasattr(kind, "__arrow_c_stream__") or hasattr(kind, "__arrow_c_array__"):
        return ArrowColumn
    if issubclass(kind, Sequence | Iterator) and not issubclass(kind, str | bytes | bytearray | memoryview):
        return Column
    raise TypeError(
        f"a column must be a list of strings, or a NumPy, pandas, Polars or Arrow column, not {kind.__name__}"
    )


@cache
def nanoarrow() -> Any:
    return import_module("nanoarrow")


@cache
def schema_of(kind: str) -> Any:
    return nanoarrow().c_schema(getattr(nanoarrow(), kind)())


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
