"""A mypy plugin that reads the .pxd files, so that nothing in them has to be declared a second time.

It writes the stubs behind `cython.cimports` to build/stubs, and gives each compiled class its C attributes.
"""

import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path

from mypy.nodes import MDEF, SymbolTableNode, TypeInfo, Var
from mypy.plugin import ClassDefContext, Plugin
from mypy.types import AnyType, Type, TypeOfAny, UnboundType

ROOT = Path(__file__).parent.parent
OUT = ROOT / "build" / "stubs"
HEADER = "from typing import Any, TypeAlias\nfrom cython import pointer\n"
C_TYPES = {"float": "float", "double": "float", "void": "None", "object": "Any", "dict": "Any", "list": "Any"}
C_INTEGER = re.compile(r"(unsigned )?(int|long long|char)|bint|u?int\d+_t|Py_ssize_t")
# A C type, a name, and perhaps an array's size.
DECLARATION = re.compile(r"(?:const )?([\w ]+?) (\**)(\w+)(\[.+\])?")


def python_type(base: str, pointed: str) -> str:
    name = "int" if C_INTEGER.fullmatch(base) else C_TYPES.get(base, base)
    return name if not pointed else "Any" if base == "void" else f"pointer[{name}]"


def declared(text: str) -> tuple[str, str]:
    base, star, name, array = DECLARATION.fullmatch(text.strip()).groups()
    return name, python_type(base, star or array)


def fields(line: str) -> list[tuple[str, str]]:
    first, *others = line.split(", ")
    name, kind = declared(first)
    return [(field, kind) for field in (name, *others)]


def translate(pxd: str) -> Iterator[str]:
    """The stub's lines, for the few forms of declaration that files without a .py use."""
    block = ""
    for raw in re.sub(r'""".*?"""', "", pxd, flags=re.DOTALL).splitlines():
        line = raw.partition("#")[0].strip()
        if line and not raw.startswith(" "):
            block = line
        if not line or line.startswith(("from libc", "cdef ")):
            continue
        if line.startswith("from "):
            yield line.replace("from ", "from cython.cimports.").replace(" cimport ", " import ")
        elif line.startswith("ctypedef struct"):
            yield f"class {line.split()[-1]}\n    def __init__(self, *fields: Any) -> None: ..."
        elif line.startswith("ctypedef"):
            yield "{}: TypeAlias = {}".format(*declared(line.removeprefix("ctypedef ")))
        elif line.startswith("enum:") or block.startswith("cdef enum"):
            yield from (f"{name.split()[0]}: int" for name in line.removeprefix("enum:").split(","))
        elif block.startswith("ctypedef struct"):
            yield from (f"    {name}: {kind}" for name, kind in fields(line))
        else:
            head, parameters = re.match(r"(.*?)\((.*)\)", line).groups()
            name, result = declared(head)
            typed = ["{}: {}".format(*declared(parameter)) for parameter in parameters.split(",") if parameter]
            yield f"def {name}({', '.join(typed)}) -> {result}: ..."


def write(module: str, text: str) -> None:
    path = OUT.joinpath("cython", "cimports", *module.split(".")).with_suffix(".pyi")
    path.parent.mkdir(parents=True, exist_ok=True)
    for package in path.relative_to(OUT).parents[:-1]:
        (OUT / package / "__init__.pyi").touch()
    path.write_text(text)


def write_stubs() -> None:
    shutil.rmtree(OUT, ignore_errors=True)
    shutil.copytree(ROOT / "tools" / "stubs", OUT)
    for pxd in (ROOT / "src").rglob("*.pxd"):
        module = ".".join(pxd.relative_to(ROOT / "src").with_suffix("").parts)
        if pxd.with_suffix(".py").exists():
            write(module, f"from {module} import *\n")
        else:
            write(module, HEADER + "\n".join(translate(pxd.read_text())) + "\n")


def add_attribute(info: TypeInfo, name: str, kind: Type | None) -> None:
    variable = Var(name, kind)
    variable.info, variable._fullname = info, f"{info.fullname}.{name}"
    info.names[name] = SymbolTableNode(MDEF, variable, plugin_generated=True)


def add_attributes(context: ClassDefContext) -> None:
    info = context.cls.info
    pxd = ROOT.joinpath("src", *info.module_name.split(".")).with_suffix(".pxd")
    body = pxd.exists() and re.search(rf"^cdef class {info.name}\b.*\n((?: .*\n|\n)*)", pxd.read_text(), re.MULTILINE)
    for line in re.findall(
        r"^ +cdef (?:readonly |public )?([^(#\n]+?)(?: +#.*)?$", body[1] if body else "", re.MULTILINE
    ):
        for name, kind in fields(line):
            names = kind.rstrip("]").split("[")
            # A type that the module itself does not name is left open.
            if all(context.api.lookup_qualified(part, context.cls, suppress_errors=True) for part in names):
                analysed = context.api.anal_type(UnboundType(names[0], [UnboundType(part) for part in names[1:]]))
            else:
                analysed = AnyType(TypeOfAny.special_form)
            add_attribute(info, name, analysed)
    if "__getbuffer__" in info.names:
        add_attribute(info, "__buffer__", AnyType(TypeOfAny.special_form))


class PxdPlugin(Plugin):
    def get_class_decorator_hook(self, fullname: str) -> Callable[[ClassDefContext], None] | None:
        return add_attributes if fullname == "cython.cclass" else None


def plugin(version: str) -> type[Plugin]:
    write_stubs()
    return PxdPlugin
