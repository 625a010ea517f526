"""The engines' tests again, on each instruction set that this CPU has besides the one in use."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from hayrake import Matcher
from hayrake.simd import INSTRUCTION_SET
from hayrake.simd.cpu import supported

TESTS = Path(__file__).parent.parent


def run_with(instruction_set, *arguments):
    environment = os.environ | {"HAYRAKE_SIMD": instruction_set}
    return subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True)


@pytest.mark.skipif("HAYRAKE_SIMD" in os.environ, reason="HAYRAKE_SIMD names the one to test")
@pytest.mark.parametrize("folder", ["engines", "inexact"])
@pytest.mark.parametrize("instruction_set", supported()[:-1])
def test_suite_passes(instruction_set, folder):
    result = run_with(instruction_set, "-m", "pytest", "-q", "-x", "-p", "no:cacheprovider", TESTS / folder)
    assert result.returncode == 0, result.stdout[-4000:]


def test_the_compiled_kernels_of_the_chosen_set_are_the_ones_running():
    assert f"instruction set: {INSTRUCTION_SET}\n" in Matcher(["a"]).explain()
    path = Path(sys.modules["hayrake.engines.sieve.heads"].__file__)
    assert (path.parent.name, path.suffix) == (f"_{INSTRUCTION_SET}", ".so")


def test_an_instruction_set_that_the_cpu_lacks_is_refused():
    result = run_with("mmx", "-c", "import hayrake")
    assert "HAYRAKE_SIMD is 'mmx', but this CPU has only: portable" in result.stderr
