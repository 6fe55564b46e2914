"""docs/api.md lists exactly the warning codes that the source can give."""

import ast
import re
from pathlib import Path

import approxlab
from approxlab.measure.norms import NORMS
from approxlab.measure.proofs.obstacles import notices_of

SOURCE = Path(approxlab.__file__).parent
API = SOURCE.parents[1] / "docs" / "api.md"


def codes_in_the_source():
    proven = {norm.bounded_by for norm in NORMS.values()}
    codes = {notices_of(bound, "a reason", norm)[0].code for norm in proven for bound in (None, 1.0)}
    for path in SOURCE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Notice" and path.name != "obstacles.py":
                codes.add(ast.literal_eval(node.args[0]))  # A code that is computed fails here.
    return codes


def test_the_docs_list_every_warning_code_and_no_other():
    tables = re.findall(r"^\| Warning \|.*\n(?:\|.*\n)+", API.read_text(encoding="utf-8"), re.MULTILINE)
    first_cells = re.findall(r"^\|([^|]*)\|", "".join(tables), re.MULTILINE)
    assert set(re.findall(r"`(\w+)`", "".join(first_cells))) == codes_in_the_source()
