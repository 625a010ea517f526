import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import hayrake


def test_a_users_program_passes_mypy_strict(tmp_path):
    """As it is for a user: the package is in site-packages, and the project's plugin and stubs are not there."""
    pytest.importorskip("mypy")
    package = Path(hayrake.__file__).parent
    shutil.copytree(package, tmp_path / "site" / "hayrake", ignore=shutil.ignore_patterns("*.so", "__pycache__"))
    (tmp_path / "work").mkdir()
    program = shutil.copy(Path(__file__).with_name("typed_program.py"), tmp_path / "work")
    result = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--cache-dir", os.devnull, program],
        cwd=tmp_path / "work",
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site")},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr
