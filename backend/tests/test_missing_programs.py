"""A test whose program is missing fails, unless pytest is told to leave it out. No other failure is excused."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = """
import subprocess

def test_needs_nginx():
    subprocess.run(["nginx", "-v"])

def test_lacks_a_file():
    open("nginx.conf")

def test_needs_nothing():
    pass
"""


@pytest.mark.parametrize(
    ("flags", "outcome"), [([], "2 failed, 1 passed"), (["--skip-missing"], "1 failed, 1 passed, 1 skipped")]
)
def test_a_missing_program_is_excused_only_on_request(tmp_path, flags, outcome):
    shutil.copy(Path(__file__).parents[2] / "conftest.py", tmp_path)
    (tmp_path / "test_it.py").write_text(TESTS)
    command = [sys.executable, "-m", "pytest", "--quiet", *flags]
    environment = {"PATH": str(tmp_path), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    output = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    assert outcome in output
    assert ("brew install nginx" in output) == bool(flags)
