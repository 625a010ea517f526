"""Compile every module that imports `cython`: once, or once per instruction set if its first lines ask for that."""

import copy
import hashlib
import os
import re
import sys
import sysconfig
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup

SCALAR_X86 = ["-mbmi", "-mbmi2", "-mpopcnt"]
INSTRUCTION_SETS = {"portable": []} | {
    "x86_64": {
        "avx2": [*SCALAR_X86, "-mavx2"],
        "avx512": [*SCALAR_X86, "-mavx512bw", "-mavx512dq", "-mavx512vl", "-mavx512vbmi", "-mavx512vbmi2"],
    },
    "aarch64": {"neon": []},
}.get(sysconfig.get_platform().rpartition("-")[2], {})
DIRECTIVES = {
    "auto_pickle": False,
    "binding": False,
    "boundscheck": False,
    "cdivision": True,
    "embedsignature": True,
    "embedsignature.format": "clinic",
    "infer_types": True,
    "wraparound": False,
}
# These come after CFLAGS on the command line, so a sanitizer build needs its own way to replace them.
OPTIMISE = os.environ.get("HAYRAKE_OPTIMISE", "-O3 -g0").split()
QUIET = ["-Wno-sign-compare", "-Wno-unused-function", "-Wno-uninitialized"]  # what generated code always trips
HEADERS = [str(path) for path in Path("src").rglob("*.h")]
CORES = os.cpu_count() or 1


def mentions(path: str | Path, pattern: str) -> bool:
    return re.search(pattern, Path(path).read_text(encoding="utf-8"), re.MULTILINE) is not None


def extension(source: Path) -> Extension:
    openmp = ["-fopenmp"] if mentions(source, r"^from cython\.parallel import") else []
    # A recycled object is cleared first, which the C library does several times faster than the compiler would.
    recycling = ["-fno-builtin-memset"] if mentions(source, r"^@cython\.freelist") else []
    return Extension(
        ".".join(source.relative_to("src").with_suffix("").parts),
        [str(source)],
        include_dirs=["src"],
        depends=HEADERS,
        extra_compile_args=[*OPTIMISE, "-fno-strict-aliasing", *QUIET, *openmp, *recycling],
        extra_link_args=openmp,
    )


def variant(module: Extension, instruction_set: str) -> Extension:
    """The same module in the folder `_avx2/`, say, which `hayrake.simd.use_best_build` puts on the package's path."""
    generated = Path(module.sources[0])
    wrapper = generated.with_suffix(f".{instruction_set}.c")  # a source of its own gives it an object file of its own
    if not wrapper.exists():
        wrapper.write_text(f'#include "{generated.name}"\n')
    package, _, name = module.name.rpartition(".")
    Path("src", *package.split("."), f"_{instruction_set}").mkdir(exist_ok=True)
    built = copy.copy(module)
    built.name = f"{package}._{instruction_set}.{name}"
    built.sources = [str(wrapper)]
    built.depends = [*module.depends, str(generated)]
    # Kernels are specialised by calling an inline function with constants, which works only if it is inlined.
    always = "inline __attribute__((always_inline))"
    built.define_macros = [(f"SIMD_{instruction_set.upper()}", None), ("CYTHON_INLINE", always)]
    built.extra_compile_args = [*module.extra_compile_args, *INSTRUCTION_SETS[instruction_set]]
    return built


def modules() -> list[Extension]:
    sources = [path for path in sorted(Path("src").rglob("*.py")) if mentions(path, r"^(import|from) cython\b")]
    translated = cythonize(
        [extension(source) for source in sources],
        build_dir="build/cython",
        include_path=["src"],
        compiler_directives=DIRECTIVES,
        nthreads=CORES,
    )
    built = []
    for module in translated:
        vectorised = mentions(Path("src", *module.name.split(".")).with_suffix(".py"), "^# build: per instruction set$")
        built += [variant(module, name) for name in INSTRUCTION_SETS] if vectorised else [module]
    return built


def remove_strays(built: list[Extension]) -> None:
    """An in-place build of a module that has since moved would still be imported."""
    names = {module.name for module in built}
    for path in Path("src").rglob("*.so"):
        if ".".join(path.relative_to("src").parts).partition(".cpython")[0] not in names:
            path.unlink()


def write_build_id() -> None:
    """Any change to the sources changes the id, and so retires the tables in saved matchers."""
    generated = Path("src/hayrake/build_id.py")
    digest = hashlib.sha256()
    for path in sorted(Path("src/hayrake").rglob("*")):
        if path.suffix in (".py", ".pxd", ".h") and path != generated:
            digest.update(path.read_bytes())
    generated.write_text(f'BUILD_ID = "{digest.hexdigest()[:32]}"\n')


if __name__ == "__main__":
    write_build_id()
    # An editable install compiles in a folder that it then throws away, so the Makefile builds in place afterwards.
    extensions = []
    if not os.environ.get("HAYRAKE_BUILD_LATER"):
        extensions = modules()
        if "--inplace" in sys.argv:  # a build for another processor has other modules
            remove_strays(extensions)
    setup(ext_modules=extensions, options={"build_ext": {"parallel": CORES}})
