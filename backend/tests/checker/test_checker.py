"""The checker on claims written by hand: true ones, false ones that sampling would miss, and damaged ones."""

import ast
import json
import math
import re
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import mpmath
import pytest

from approxlab import checker


def layer(weights, biases, activation="identity"):
    return {"weights": weights, "biases": biases, "activation": activation}


def shallow(activation, w, b, a, c=0):
    return [layer([each if isinstance(each, list) else [each] for each in w], b, activation), layer([a], [c])]


def constant(value, inputs=1):
    return [layer([[0] * inputs], [value])]


def claim(formula, layers, bound, domain=((0, 1),), **more):
    fields = {"formula": formula, "domain": domain, "network": {"layers": layers}, "bound": bound}
    return json.dumps({"format": "approxlab-certificate", "version": 1, **fields, **more}).encode()


def result(*arguments, **more):
    return checker.check(claim(*arguments, **more)).result


SQUARE, CUBE = [(0, 1)] * 2, [(0, 1)] * 3
RAMP = shallow("relu", [1], [0], [1])
TENT = shallow("relu", [1, 1], [0, -0.5], [2, -4])
SAWTOOTH = [TENT[0], *[layer([[2, -4], [2, -4]], [0, -0.5], "relu")] * 4, TENT[1]]
# Each worst error is known in closed form.
KNOWN = [
    ("x1**2", RAMP, 1 / 4, [(0, 1)]),
    ("sqrt(x1)", RAMP, 1 / 4, [(0, 1)]),
    ("x1**0.1", RAMP, 0.1 ** (1 / 9) - 0.1 ** (10 / 9), [(0, 1)]),
    ("sin(pi*x1)", TENT, math.sqrt(1 - 4 / math.pi**2) - 2 / math.pi * math.acos(2 / math.pi), [(0, 1)]),
    ("1/2", SAWTOOTH, 1 / 2, [(0, 1)]),
    ("x1", shallow("step", [3, 3], [-1, -2], [0.25, 0.25], 0.25), 1 / 4, [(0, 1)]),
    ("x1", shallow("tanh", [1], [0], [1]), 2 - math.tanh(2), [(-1, 2)]),
    ("0", shallow("gelu", [1], [0], [1]), 0.16997120747990366, [(-3, 0)]),
    ("relu(x1)", shallow("softplus", [1], [0], [1]), math.log(2), [(-4, 7)]),
    ("0", shallow("leaky-relu", [1], [0], [1]), 0.07, [(-7, 0)]),
    ("0", shallow("gaussian", [1, 1], [0, 0], [3, -1]), 2, [(-1, 2)]),
    ("1/2", [layer([[1]], [0], "sigmoid"), layer([[4]], [-3], "step"), layer([[1]], [0.25])], 3 / 4, [(0, 2)]),
    ("0", shallow("cos", [1, 2], [0, 0], [1, 1]), 9 / 8, [(1, 3)]),
    ("sqrt(1 - x1**2/9)", constant(0.25), 3 / 4, [(-3, 3)]),
    ("abs(x1**2 - 2)**0.25", constant(1), 1, [(0, 2)]),
    ("asin(sin(x1))", constant(0), math.pi / 2, [(0, 7)]),
    ("abs(x1 % 2 - 1)", constant(0.25), 3 / 4, [(0, 5)]),
    ("x1 if x1 < 1 else 1/x1**2", constant(0), 1, [(0, 5)]),
    ("x1*x2", shallow("relu", [[1, 1]], [-1], [1]), 1 / 4, SQUARE),
    ("sin(3*x1)*sin(2*x2)", shallow("tanh", [[1, 2]] * 2, [0, 0], [5, -5]), 1, SQUARE),
    ("sqrt(x1) + x2", shallow("identity", [[1, 1]], [0], [1]), 1 / 4, SQUARE),
    ("x1*x2", shallow("square", [[1, 0]], [0], [1]), 1 / 4, [(0, 1), (1, 1)]),
    ("64*x1*x2*x3*(1 - x1)*(1 - x2)*(1 - x3)", constant(0, 3), 1, CUBE),
]


@pytest.mark.parametrize(("formula", "layers", "worst", "domain"), KNOWN)
def test_it_tells_a_bound_just_above_the_worst_error_from_one_just_below(formula, layers, worst, domain):
    assert result(formula, layers, worst * 1.002, domain) == "proven"
    assert result(formula, layers, worst * 0.998, domain) == "refuted"


MPMATH = {
    "log2": lambda u: mpmath.log(u, 2),
    "lgamma": lambda u: mpmath.log(abs(mpmath.gamma(u))),
    "cbrt": lambda u: mpmath.sign(u) * mpmath.cbrt(abs(u)),
    "abs": abs,
    "round": lambda u: mpmath.floor(u + 0.5),
    "step": lambda u: u >= 0,
    "relu": lambda u: max(u, 0),
    "softplus": lambda u: mpmath.log1p(mpmath.exp(u)),
    "gelu": lambda u: u * mpmath.ncdf(u),
    "silu": lambda u: u * mpmath.sigmoid(u),
    "elu": lambda u: u if u > 0 else mpmath.expm1(u),
    "normpdf": mpmath.npdf,
    "normcdf": mpmath.ncdf,
    "sind": lambda u: mpmath.sinpi(u / 180),
    "mod": lambda u, v: u % v,
    "nthroot": lambda u, n: mpmath.sign(u) * mpmath.root(abs(u), n) if n % 2 else mpmath.root(u, n),
    "clip": lambda u, low, high: min(max(u, low), high),
    "besseli": lambda n, u: mpmath.besseli(abs(n), u),
    "max": max,
    "min": min,
}
ONE_ARGUMENT = """sin cos tan sec csc cot asin acos atan asec acsc acot sinh cosh tanh sech csch coth asinh acosh atanh
asech acsch acoth exp expm1 ln log log2 log10 log1p sqrt cbrt abs floor ceil round sign step gamma lgamma factorial erf
erfc j0 j1 relu sigmoid softplus gelu silu elu sinc normpdf normcdf sind radians degrees"""
SEVERAL = """atan2(x1, -1); atan2(2, x1); mod(x1, -0.75); nthroot(x1, 5); nthroot(x1, 4); clip(x1, -1, 1.5)
besselj(3, 9*x1); besselj(-1, x1); besseli(2, 3*x1); besseli(-3, x1); max(0, x1, x1**2); min(x1, 0.5)
x1**pi; 2**x1; x1**-3; x1**x1"""


@pytest.mark.parametrize("formula", [f"{name}(x1)" for name in ONE_ARGUMENT.split()] + re.split("; |\n", SEVERAL))
def test_each_function_has_the_values_and_the_domain_that_mpmath_gives(formula):
    names = vars(mpmath) | MPMATH
    for x in (-2.3, -0.4, 0.3, 1.7):
        values = [mpmath.mpmathify(eval(formula, names | {"x1": mpmath.mpf(each)})) for each in (x, x + 0.1)]
        if values[0].imag:
            assert result(formula, constant(0), 1e9, [(x, x)]) == "undecided"
            continue
        assert result(formula, constant(float(values[0])), 1e-12, [(x, x)]) == "proven"
        # Against the chord, only the Taylor remainder shows that the error between the ends is not 0.
        slope = float(values[1] - values[0]) / 0.1
        chord = [layer([[slope]], [float(values[0]) - slope * x])]
        between = [eval(formula, names | {"x1": mpmath.mpf(x + k / 500)}) - slope * k / 500 for k in range(51)]
        worst = float(max(abs(each - values[0]) for each in between))
        if worst > 1e-9:
            assert result(formula, chord, worst * 0.98, [(x, x + 0.1)]) == "refuted"
            assert result(formula, chord, worst * 1.05, [(x, x + 0.1)]) == "proven"


AT = 0.3718281828459045
HIDDEN = {
    "a spike in the target": (f"exp(-1e20*(x1 - {AT})**2)", constant(0), [(0, 1)]),
    "a tent in the target": (f"max(0, 1 - 1e15*abs(x1 - {AT}))", constant(0), [(0, 1)]),
    "one point of the target": ("where(3*x1 == 1, 1, 0)", constant(0), [(0, 1)]),
    "an end of the target": ("x1 >= 1", constant(0), [(0, 1)]),
    "a face of the target": ("x2 <= 0 < x1 < 0.001", constant(0, 2), SQUARE),
    "a spike in a plane": (f"exp(-1e14*((x1 - {AT})**2 + (x2 - 0.61)**2))", constant(0, 2), SQUARE),
    "a spike of ReLUs": ("0", shallow("relu", [2**40] * 3, [-(2**38) - k for k in (77, 78, 79)], [1, -2, 1]), [(0, 1)]),
    "a spike of tanh": ("0", shallow("tanh", [1e9] * 2, [-1e9 * AT + 1, -1e9 * AT - 1], [1, -1]), [(0, 1)]),
    "a spike of one Gaussian": ("0", shallow("gaussian", [1e12], [-1e12 * AT], [1]), [(0, 1)]),
    "steps that overlap at one point": ("0", shallow("step", [3, -3], [-1, 1], [1, 1], -1), [(0, 1)]),
    "a step on an end": ("0", shallow("step", [-1], [0], [1]), [(0, 1)]),
    "a pole with a tiny residue": (f"1e-25/(x1 - {AT})", constant(0), [(0, 1)]),
    "a pole of tan": ("1e-20*tan(x1)", constant(0), [(0, 2)]),
    "constants that cancel": ("(1e30 + 1) - 1e30", constant(0), [(0, 1)]),
    "decimals that are not floats": ("1e17*(0.1 + 0.2 - 0.30000000000000004)", constant(0), [(0, 1)]),
    "weights that cancel": ("0", shallow("relu", [1] * 3, [1] * 3, [1e20, 1, -1e20]), [(0, 1)]),
    "weights that underflow": ("0", [layer([[w]], [0], "relu") for w in (1e-200, 1e-200, 1e200, 1e200)], [(0, 1)]),
    "a constant just under 1": ("erf(10) < 1", constant(0), [(0, 1)]),
}


@pytest.mark.parametrize("name", HIDDEN)
def test_an_error_that_sampling_would_miss_is_never_proven(name):
    formula, layers, domain = HIDDEN[name]
    assert result(formula, layers, 0.5, domain) == "refuted"


def test_a_refutation_names_a_point_that_refutes():
    message = checker.check(claim("x1**2", RAMP, 0.249)).message
    x = Fraction(float(re.search(r"x1 = (\S+)", message)[1]))
    assert x - x * x > Fraction(0.249)
    assert "x1 = 1/3 " in checker.check(claim("0", HIDDEN["steps that overlap at one point"][1], 0.5)).message


NO_VALUE = """sin(x1 - 0.3)/(x1 - 0.3); (x1 - 0.3)/(x1 - 0.3); 0*ln(x1 - 0.3); 1/(x1 - 0.3) - 1/(x1 - 0.3)
ln(x1 - 0.3)**0
erf(sqrt(x1 - 0.3)); atan(1/(x1 - 0.3)); sqrt(abs(x1 - 0.3) - 1e-20); max(0, ln(x1 - 0.3)); (x1 - 0.3)**(1/3)
0*gamma(x1 - 0.3); atan2(0, x1 - 0.3); step(sqrt(x1 - 0.3)); relu(-1 - sqrt(x1 - 0.3)); provided(1, x1 > 0.3)"""


@pytest.mark.parametrize("formula", re.split("; |\n", NO_VALUE))
def test_a_formula_without_a_value_somewhere_is_undecided_with_the_place(formula, monkeypatch):
    monkeypatch.setattr(checker, "LAST_BOXES", 20)
    found = checker.check(claim(formula, constant(0), 1e300))
    assert found.result == "undecided"
    assert "no value" in found.message
    assert float(re.search(r"x1 = (\S+),", found.message)[1]) <= 0.3 + 1e-9


def test_an_exact_fit_is_proven_with_the_bound_0():
    assert result("abs(x1 - 0.5)", shallow("relu", [1, -1], [-0.5, 0.5], [1, 1]), 0) == "proven"


def test_it_stops_within_its_budget(monkeypatch):
    monkeypatch.setattr(checker, "MOST_BOXES", 100)
    found = checker.check(claim("sin(1e6*x1) + cos(1e6*x1)", constant(0), 1.5))
    assert found.result == "undecided"
    assert "100 boxes" in found.message


def test_a_fault_of_its_own_is_undecided(monkeypatch):
    monkeypatch.setattr(checker, "image", lambda *_: 1 / 0)
    assert result("x1**2", RAMP, 0.1) == "undecided"


THIRDS = [[0, 0.25, 0.5], [0.5, 0.75, 1]]


@pytest.mark.parametrize(
    ("layers", "floor", "expected"),
    [
        (RAMP, {"nodes": 1, "value": 0.0312, "points": THIRDS}, "proven"),
        (RAMP, {"nodes": 1, "value": 0.0313, "points": THIRDS}, "undecided"),
        (RAMP, {"nodes": 2, "value": 0.01, "points": THIRDS}, "undecided"),
        (RAMP, {"nodes": 1, "value": 0.1, "points": [[0, 0.5, 1]] * 2}, "undecided"),
        (RAMP, {"nodes": 1, "value": 0.1, "points": [[0, 0.5, 1], [1, 1.5, 2]]}, "undecided"),
        (RAMP, {"nodes": 1, "value": 0.1, "points": [[0, 0.7], [0.7, 1]]}, "undecided"),
        (shallow("step", [1], [0], [1]), {"nodes": 1, "value": 0.24, "points": [[0, 0.7], [0.7, 1]]}, "proven"),
        (shallow("step", [1], [0], [1]), {"nodes": 1, "value": 0.25, "points": [[0, 0.7], [0.7, 1]]}, "undecided"),
        (shallow("tanh", [1], [0], [1]), {"nodes": 1, "value": 0.01, "points": THIRDS}, "undecided"),
    ],
)
def test_a_floor_stands_only_if_its_points_show_it(layers, floor, expected):
    """On a cell of length h, the best line misses x² by h²/8."""
    assert result("x1**2", layers, 2, floor=floor) == expected


GOOD = json.loads(claim("x1**2", RAMP, 0.3))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": "other"}, "format"),
        ({"version": 2}, "version 1"),
        ({"bound": math.nan}, "finite"),
        ({"bound": "0.3"}, "finite"),
        ({"bound": True}, "finite"),
        ({"bound": -1}, "negative"),
        ({"domain": [[1, 0]]}, "negative"),
        ({"domain": []}, "domain"),
        ({"domain": [[0, 1]] * 4}, "3 variables"),
        ({"domain": SQUARE}, "layer 1"),
        ({"network": {"layers": []}}, "last layer"),
        ({"network": {"layers": [layer([[1]], [0, 1])]}}, "biases"),
        ({"network": {"layers": [layer([[1]], [0], {"formula": "x"})]}}, "activations"),
        ({"network": {"layers": [layer([[1]] * 300_001, [0])]}}, "300,000 weights"),
        ({"formula": "x1^2"}, "**"),
        ({"formula": "x2"}, "x2"),
        ({"formula": "sin(x1, 2)"}, "sin"),
        ({"formula": "1e999999999"}, "exponent"),
        ({"formula": "1j"}, "1j"),
        ({"formula": "(" * 5000 + "x1" + ")" * 5000}, "Python expression"),
        ({"formula": "x1+" * 20_000 + "1"}, "50000"),
        ({"formula": "__import__('os').getcwd()"}, "may not hold"),
        ({"padding": " " * 8_000_000}, "bytes"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_damaged_certificate_is_told_its_fault(change, cause):
    found = checker.check(json.dumps(GOOD | change).encode())
    assert found.result == "undecided"
    assert found.message.startswith("The certificate cannot be read")
    assert cause in found.message


def test_a_long_sum_is_read():
    assert result("+".join(["x1/1000"] * 1000), RAMP, 0) == "proven"


def test_it_is_short_and_imports_only_the_standard_library_and_flint():
    source = Path(checker.__file__).read_text("utf-8")
    nodes = list(ast.walk(ast.parse(source)))
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [each.name for node in nodes if isinstance(node, ast.Import) for each in node.names]
    assert {name.partition(".")[0] for name in modules} - sys.stdlib_module_names == {"flint"}
    assert len(source.splitlines()) <= 700


def test_copied_alone_it_answers_with_its_exit_code(tmp_path):
    shutil.copy(checker.__file__, tmp_path)
    for name, content in {"true": claim("x1**2", RAMP, 0.3), "false": claim("x1**2", RAMP, 0.2), "cut": b"{"}.items():
        (tmp_path / name).write_bytes(content)

    def code(*arguments):
        return subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True).returncode

    assert [code("-I", "checker.py", name) for name in ("true", "false", "cut", "missing")] == [0, 1, 2, 2]
    assert code("-I", "checker.py") == code("-I", "-S", "checker.py", "true") == 2
    assert code("-m", "approxlab", "--check", "false") == 1
