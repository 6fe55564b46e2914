"""Every function of a formula works in every export, or is refused there. A new one needs only its record."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from latex2mathml.converter import convert

import approxlab
from approxlab import Refusal
from approxlab.contract.networks import NetworkSpec
from approxlab.contract.requests import ExportRequest
from approxlab.export import FORMATS, export
from approxlab.reading import read_formula
from approxlab.rigorous.operations import FUNCTIONS
from benchmarks.audit import running
from truth import shallow

# Each function's argument stays between 0.3 and 0.7 for every x, so that no export needs to search for holes.
INSIDE = "0.5 + atan(x)/8"
ARGUMENTS = {
    "acosh": f"1 + {INSIDE}",
    "besselj": f"-3, {INSIDE}",
    "besseli": f"2, {INSIDE}",
    **dict.fromkeys(["floor", "ceil", "round", "sign", "step", "abs", "relu", "cbrt"], "atan(x - 0.3)"),
    "where": "x > 0.1, x, 2",
}
CALLS = {
    name: f"{name}({ARGUMENTS.get(name) or ', '.join([INSIDE, '0.45', 'x'][: operation.arity or 3])})"
    for name, operation in FUNCTIONS.items()
}
# The Bessel functions are apart, because Desmos lacks them. Each term has a factor of its own, so no two errors cancel.
BESSEL = ["besselj", "besseli"]
OTHERS = [name for name in FUNCTIONS if name not in BESSEL]
BATCHES = [BESSEL, *(OTHERS[start::4] for start in range(4))]
X = np.linspace(-2.05, 1.9, 23)[:, None]

RUNNERS = {
    "numpy": running.run_python,
    "torch": running.run_python,
    "onnx": running.run_onnx,
    "c": running.run_c,
    "desmos": lambda text, x: read_formula(text.decode()).raw(x[:, 0]),
    "json": lambda text, x: NetworkSpec.model_validate_json(text)(x),
}
REFUSALS = {"breakpoints": "Only a network of ReLUs", "certificate": "only the named activations"}


@pytest.mark.parametrize("format_", FORMATS)
@pytest.mark.parametrize("names", BATCHES, ids=" ".join)
def test_every_function_works_in_every_export_or_is_refused(names, format_):
    if format_ == "torch":
        pytest.importorskip("torch")
    formula = " + ".join(f"{index + 1}*{CALLS[name]}" for index, name in enumerate(names))
    network = shallow({"formula": formula}, [1.0], [0.0], [1.0])
    request = ExportRequest(network=network, format=format_, target="x" if format_ == "certificate" else None)
    if reason := "Desmos has no bessel" if (names, format_) == (BESSEL, "desmos") else REFUSALS.get(format_):
        with pytest.raises(Refusal, match=reason):
            export(request)
        return
    content = export(request).content
    if format_ == "latex":
        assert "<mtable" in convert(content.decode().partition("\n")[2])
    elif format_ == "csv":
        assert read_formula(formula).text in content.decode()
    else:
        assert RUNNERS[format_](content, X) == pytest.approx(NetworkSpec(**network)(X), rel=1e-12)


# The Gudermannian function can be written with others. The imaginary error function cannot, and is new to Arb too.
NEW_RECORDS = """
    "gudermann": Operation(
        lambda u: np.arctan(np.sinh(u)),
        lambda u: el.atan(el.sinh(u)),
        lambda u: ex.atan(ex.sinh(u)),
        simpler=lambda u: apply("atan", apply("sinh", u)),
    ),
    "erfi": Operation(
        special.erfi,
        lambda u: u.through_slope(u.range.rising(special.erfi, 64), lambda t: el.exp(t**2) * (2 / math.sqrt(math.pi))),
        ex.primitive("erfi"),
        {"numpy": "special.erfi"},
        rounding="uneven",
        may_leave_range=True,
    ),
"""
NEW_SLOPE = """
    "erfi": lambda u, _: 2 * (u**2).apply("exp") / u.pi.sqrt(),
"""
USE = """
import mpmath as mp, numpy as np, pytest
from scipy import special
from approxlab import Refusal, approximate
from approxlab.contract.requests import ExportRequest
from approxlab.export import export
from approxlab.reading import read_formula
from benchmarks.audit import running
from truth import shallow

x = np.linspace(0, 1, 201)
RUNNERS = {"numpy": running.run_python, "onnx": running.run_onnx, "c": running.run_c}

def exported(name, format_):
    network = shallow({"formula": f"{name}(x)"}, [1.0], [0.0], [1.0])
    return export(ExportRequest(network=network, format=format_)).content

for name, truth in {"gudermann": lambda u: mp.asin(mp.tanh(u)), "erfi": mp.erfi}.items():
    values = np.array([float(truth(each)) for each in x])
    # The hole at 0 takes Arb's series and limits, and the one at 1/3 takes the derivative, for Newton's method.
    assert read_formula(f"{name}(x)/x")(x[:1]) == pytest.approx([float(mp.diff(truth, 0))])
    fit = approximate(f"{name}(x)/x + (x - 1/3)/({name}(x) - {name}(1/3))", method="grid", width=8, domain=[0, 1])
    third = mp.mpf(1) / 3
    target = values[1:] / x[1:] + (x[1:] - 1 / 3) / (values[1:] - float(truth(third)))
    worst = np.abs(fit.network(x[1:]) - target).max()
    assert worst <= fit.proven_sup <= 1.1 * worst
    with pytest.raises(Refusal, match=f"the checker has no function {name}"):
        export(ExportRequest(network=fit.network, format="certificate", target=f"{name}(x)"))
    for format_ in ("numpy", "onnx", "c", "torch", "desmos"):
        if name == "erfi" and format_ != "numpy":
            with pytest.raises(Refusal, match="has no erfi, which the activation needs. Use numpy, latex or json."):
                exported(name, format_)
        elif format_ == "desmos":
            assert read_formula(exported(name, format_).decode())(x) == pytest.approx(values)
        elif format_ == "torch":
            assert b"torch.arctan(torch.sinh(z))" in exported(name, format_)
        else:
            assert RUNNERS[format_](exported(name, format_), x[:, None]) == pytest.approx(values)
assert rb"\\operatorname{erfi}" in exported("erfi", "latex")
assert approximate(lambda x: special.erfi(x), method="grid", width=4).target.formula == "erfi(x)"
"""


def test_a_new_function_takes_its_record_and_at_most_one_slope(tmp_path):
    backend = Path(__file__).parents[2]
    package = shutil.copytree(Path(approxlab.__file__).parent, tmp_path / "approxlab")
    for file, table, addition in (
        ("rigorous/operations.py", "FUNCTIONS: dict[str, Operation] = {", NEW_RECORDS),
        ("rigorous/exact/program.py", "SLOPES: dict[str, Callable[[Term, Term], Term]] = {", NEW_SLOPE),
    ):
        source = (package / file).read_text(encoding="utf-8")
        (package / file).write_text(source.replace(table, table + addition), encoding="utf-8")
    path = os.pathsep.join(map(str, [tmp_path, backend, backend / "tests"]))
    subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, env=os.environ | {"PYTHONPATH": path}, check=True)
