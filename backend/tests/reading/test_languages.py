"""Code is read as its own language runs it, or refused. Each language that is installed is asked for the truth."""

import json
import math
import random
import subprocess
import warnings

import mpmath
import numpy as np
import openpyxl
import pytest
from scipy import special

from approxlab.reading import interpretations, libraries, read_formula, spreadsheet
from approxlab.reading.vocabulary import BUILT, NAMES
from approxlab.refusal import Refusal

# Halves, zero and both signs are where languages differ.
POINTS = [-2.5, -1.5, -0.75, 0.0, 0.25, 0.5, 1.0, 2.5]
KNOWN = sorted({*NAMES, *BUILT, *(name for each in libraries.LIBRARIES.values() for name in each)} - {"π", "τ"})
ARGUMENTS = ["x", "x, 2", "x, -1.5", "1, x", "x, 0.5, 2"]


def calls(names, arguments=ARGUMENTS):
    return [f"{name}({each})" for name in names for each in arguments]


def expressions(binary, unary, count=150):
    """Operators in random order, with few brackets, so that precedence and the sorts of operands matter."""
    rng = random.Random(0)

    def operand():
        plain = rng.choice(["x", "x", "2", "3", "0.5", "(x > 0)", "(x <= 0.5)", "(x < -1)"])
        return rng.choice(["", "", "", *unary]) + plain

    def chain(length):
        rest = chain(length - 1) if length > 1 else operand()
        return f"{operand()} {rng.choice(binary.split())} {f'({rest})' if rng.random() < 0.2 else rest}"

    return [chain(rng.randint(1, 3)) for _ in range(count)]


def is_read(text):
    try:
        return bool(read_formula(text))
    except Refusal:
        return False


def compare(truths, least):
    """`truths` has each formula's values at the points, with NaN where its language gives none."""
    wrong, compared = [], 0
    for text, truth in truths.items():
        has_value = np.isfinite(truth := np.array(truth, dtype=float))
        if not (has_value.any() and is_read(text)):
            continue
        compared += 1
        formula = read_formula(text)
        assert read_formula(formula.text).reading == formula.reading, text
        # A point that has no finite value here is refused or filled by its limit, and never fitted.
        at = has_value & np.isfinite(values := formula.raw(np.array(POINTS)))
        if not np.allclose(values[at], truth[at], rtol=1e-9, atol=1e-12):
            wrong.append(f"{text} is {truth}, but was read as {formula.text}")
    assert not wrong, "\n".join(wrong)
    assert compared >= least


def in_python(text, modules, x):
    try:
        with warnings.catch_warnings(action="ignore"):
            value = eval(text, dict(modules))(x)
        if np.ndim(x):
            return np.broadcast_to(np.asarray(value).astype(float, casting="safe"), len(POINTS))
        return float(value)
    except Exception:
        return [math.nan] * len(POINTS) if np.ndim(x) else math.nan


def lambdas(prefix, module, arguments=ARGUMENTS):
    names = [f"{prefix}.{name}" for name in dir(module) if name.lower() in KNOWN]
    return [f"lambda x: {call}" for call in calls(names, arguments)]


def test_plain_python():
    operators = expressions("+ - * / // % ** < >= == != and or & | ^", ["-", "not ", "~"], 250)
    texts = lambdas("math", math) + [
        f"lambda x: {each}" for each in calls(["round", "abs", "int", "bool", "max", "min", "pow"])
    ]
    texts += [f"lambda x: float({each})" for each in operators]
    compare({text: [in_python(text, {"math": math}, x) for x in POINTS] for text in texts}, 120)


def test_numpy_and_scipy():
    operators = expressions("+ + - * /2* //2+ %2- ** < >= == & | ^", ["-", "~"], 250)
    bodies = [f"np.array({each})" for each in operators] + [
        *calls(["x.round", "x.clip", "x.max"], ["", "1", "0, 1"]),
        *(f"x.astype({dtype})" for dtype in ("int", "bool", "np.float64", "'int32'", "np.int64")),
        "np.piecewise(x, [x > 0, x > 0.4, x < -2], [1, lambda x: x**2, 3, -7])",
        "np.piecewise(2*x, [x > 0], [lambda x: x + 1])",
        "np.select([x > 0, x > 0.4], [1, 2], default=5)",
        "np.add(x > 0, x > 0.4) + np.logical_not(x)",
        "np.where(x > 0, x < 1, x < -1) + np.maximum(x > 0.4, x < -2)",
        "np.round(x/4, decimals=2) + np.around(10*x, -1) + 1_000",
    ]
    texts = lambdas("np", np) + lambdas("special", special) + [f"lambda x: {each}" for each in bodies]
    compare({text: in_python(text, {"np": np, "special": special}, np.array(POINTS)) for text in texts}, 200)


def test_mpmath():
    texts = lambdas("mpmath", mpmath, ARGUMENTS[:3])
    compare({text: [in_python(text, {"mpmath": mpmath}, x) for x in POINTS] for text in texts}, 50)


def test_pytorch_and_sympy():
    torch, sympy = pytest.importorskip("torch"), pytest.importorskip("sympy")
    modules = {"torch": torch, "F": torch.nn.functional, "sympy": sympy}
    arguments = [*ARGUMENTS, "x, 0", "x, 1 - x"]
    texts = [*lambdas("torch", torch, arguments), *lambdas("torch.special", torch.special), *lambdas("F", modules["F"])]
    texts += lambdas("x", torch.Tensor, ["", "0", "-1.5", "1 - x", "x > 0, 2"])
    keywords = [
        *("F.softplus(x, beta=2)", "F.softplus(x, beta=2, threshold=1)", "F.elu(x, alpha=0.5)"),
        *("F.gelu(x, approximate='tanh')", 'F.gelu(x, approximate="none")', "F.leaky_relu(x, negative_slope=0.3)"),
        *("torch.round(x/4, decimals=2)", "torch.clamp(x, max=0.3)", "x.clamp_min(min=0.3)", "x.int()"),
    ]
    assert all(map(is_read, keywords))
    texts += [f"lambda x: {each}" for each in keywords]
    compare({text: in_python(text, modules, torch.tensor(POINTS, dtype=torch.float64)) for text in texts}, 200)
    texts = filter(is_read, lambdas("sympy", sympy, ARGUMENTS[:2]))
    compare({text: [in_python(text, modules, sympy.Rational(x)) for x in POINTS] for text in texts}, 50)


def output(program, *arguments, **options):
    return subprocess.run([program, *arguments], capture_output=True, text=True, check=True, **options).stdout


def test_javascript():
    members = json.loads(output("node", "-p", "JSON.stringify(Object.getOwnPropertyNames(Math))"))
    bodies = calls(f"Math.{name}" for name in members) + [f"x * Math.{name}" for name in members if name.isupper()]
    bodies += expressions("+ - * / % ** < >= == != && || & | ^ //", ["-", "!", "~"], 250)
    texts = [f"x => {body}" for body in bodies]
    script = f"""console.log(JSON.stringify({json.dumps(texts)}.map(text => {POINTS}.map(x => {{
        try {{ return +eval(text)(x); }} catch {{ return null; }} }}))))"""
    compare(dict(zip(texts, json.loads(output("node", input=script)), strict=True)), 150)


def test_c(tmp_path):
    one = "sin acosh exp2 expm1 log log2 log10 log1p cbrt fabs floor ceil round roundf truncl rint erf tgamma lgamma j0"
    two = "pow atan2 hypot fmod fmodf fmax fmin fdim remainder copysign"
    bodies = calls(one.split(), ["x"]) + calls(two.split(), ARGUMENTS[1:4])
    bodies += [f"x * {name.upper()}" for name in libraries.CONSTANTS if name.startswith("m_")]
    bodies += ["(int)x / 2", "(int)(3*x) % 2", "(double)1/2*x", "1.f/2*x + 2e1f", "x * (x > 0 ? 1 : 3) / 2", "-7/2*x"]
    assert all(is_read(f"double f(double x) {{ return {body}; }}") for body in bodies)
    bodies += expressions("+ - * < >= == != && || /2* /2+", ["-", "!"], 200)
    texts = [f"double f(double x) {{ return {body}; }}" for body in bodies]
    texts += ["double f(double x) { int n = 3*x; double a = 1; return n/2 + a/2; }"]
    source = ["#include <math.h>", "#include <stdio.h>", f"double points[] = {{{str(POINTS)[1:-1]}}};"]
    source += [text.replace("f(", f"f{index}(", 1) for index, text in enumerate(texts)]
    prints = (f'for (int i = 0; i < {len(POINTS)}; i++) printf("%.17g ", f{n}(points[i]));' for n in range(len(texts)))
    (tmp_path / "f.c").write_text("\n".join([*source, "int main(void) {", *prints, "}"]))
    output("gcc", "-w", "f.c", "-o", "f", "-lm", cwd=tmp_path)
    values = np.array(output(str(tmp_path / "f")).split(), dtype=float).reshape(len(texts), -1)
    compare(dict(zip(texts, values, strict=True)), 150)


def test_matlab_as_octave_runs_it():
    names = sorted(
        {*output("octave-cli", "-q", input="printf('%s ', __list_functions__{:}, __builtins__{:})").split()} & {*KNOWN}
    )
    operators = expressions("+ - .* ./ ^ .^ < >= == ~= & | && || %", ["-", "~"], 200)
    texts = list(filter(is_read, (f"@(x) {body}" for body in calls(names) + operators)))
    script = f"""missing_function_hook(''); warning('off', 'all');
        function print_usage(varargin); error('usage'); end
        for text = {{{", ".join(f"'{text}'" for text in texts)}}}; for x = {POINTS}
            try; y = feval(eval(text{{1}}), x); y = merge(isreal(y) && isscalar(y), y, NaN); catch; y = NaN; end
            printf('%.17g ', y);
        end; end"""
    values = np.array(output("octave-cli", "-q", input=script).replace("NA ", "NaN ").split(), dtype=float)
    compare(dict(zip(texts, values.reshape(len(texts), -1), strict=True)), 250)


def test_a_spreadsheet_as_libreoffice_computes_it(tmp_path):
    names = [name.upper() for name in sorted({*KNOWN, *spreadsheet.FUNCTIONS, "if", "not"})]
    bodies = calls(names, [*ARGUMENTS, "x, 1.7", "x*100, -1.7", "x, -2, 1", "x, 1, 2, TRUE"])
    # LibreOffice takes TRUE for 1 in a comparison, where Excel ranks it above every number.
    bodies += expressions("+ - * / ^", ["-", "--"])
    bodies += ["x=1", "x<>0.5", "x%^2", "2^x%", "(x>0)=(x>0.4)"]
    texts = list(filter(is_read, ("=" + body.replace("x", "A1") for body in bodies)))
    book = openpyxl.Workbook()
    for row, x in enumerate(POINTS, 1):
        book.active.append([x, *(f"=({text[1:].replace('A1', f'A{row}')})+0" for text in texts)])
    book.save(tmp_path / "f.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    output("soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out", "f.xlsx", cwd=tmp_path)
    columns = openpyxl.load_workbook(tmp_path / "out/f.xlsx", data_only=True).active.iter_cols(2, values_only=True)
    values = ([math.nan if isinstance(cell, str) else cell for cell in column] for column in columns)
    compare(dict(zip(texts, values, strict=True)), 250)


@pytest.mark.parametrize(
    ("text", "x", "expected"),
    [
        ("np.piecewise(x, [x > 0, x > 0.5], [1, 2])", 0.75, 2),
        ("math.remainder(x, 1)", 0.75, -0.25),
        ("from math import *\nremainder(x, 1)", 0.75, -0.25),
        ("import scipy.special as sp\nsp.sinc(x)", 0.5, 2 / math.pi),
        ("from sympy import sinc; sinc(x)", math.pi / 2, 2 / math.pi),
        ("import scipy as sp\nsp.special.sinc(x)", 0.5, 2 / math.pi),
        ("from scipy.stats import norm\nnorm.cdf(x)", 0, 0.5),
        ("from scipy.signal import square\nsquare(x, 0.25)", 2, -1),
        ("@(x) square(x)", 4, -1),
        ("function(x) { x^2 }", 3, 9),
        ("M_E = 6; M_E/x + 1/2", 3, 2.5),
        ("3.0f*t*t", 2, 12),
        ("torch.frac(x)", -0.25, -0.25),
        ("x.frac()", -0.25, -0.25),
        ("tf.nn.leaky_relu(x)", -1, -0.2),
        ("jax.nn.gelu(x)", 1, 0.8411919906082768),
        ("lambda E: E**2", 3, 9),
        ("lambda x: x^2", 3, 9),
        ("(lambda x: 2*x)", 3, 6),
        ("x => x % 1", -0.25, -0.25),
        ("x => x // 2", 3, 3),
        ("x => Math.Round(x)", 2.5, 2),
        ("2.0f*x + expf(x) + M_PI", 0, 1 + math.pi),
        ("0.5f*x", 3, 1.5),
        ("0.5f + 1", 4, 3),
        ("std::abs(x)", -0.5, 0.5),
        ("@(x) sinc(x)", 0.5, 2 / math.pi),
        ("@(x) heaviside(x)", 0, 0.5),
        ("@(x) piecewise(x < 0, 1, x < 2, 5, 7)", 1, 5),
        ("function(x) 2 * x %% 1 + round(x - 0.25)", 0.75, 1.5),
        ("x -> log.(2, x) + x % 3", 8, 5),
        ("Round[x]", 2.5, 2),
        ("=ROUND(A1,1.7)", 1.234, 1.2),
        ("=FLOOR.MATH(A1,-2)", 5, 4),
        ("=_xlfn.CEILING.MATH(A1,-2)", 5, 6),
        ("=FLOOR.MATH(A1,2,-1)", -5.5, -4),
        ("=CEILING.MATH(A1,2,-1)", -5.5, -6),
        ("=A1=1", 2, 0),
        ("=IF(A1>0,1)=FALSE", -2, 1),
        ("=5<IF(A1>0,1,IF(A1<-3,2))", -2, 1),
        ("np.where(2|x|<1, 1, 0) + 50%", -2, 0.5),
        ("lambda x: x * 5 % -2", 1, -1),
        ("=IF((A1>0)=1,5,7)", 2, 7),
        ("=LN(2,5*A1)", 2, math.log(5)),
        ("=ARCTAN2(A1;1)", 2, math.atan2(1, 2)),
        ("y = 2.5e-0.5x", 2, 2.5 / math.e),
        ("y = 3.1e2E-02x", 50, 3.1 * math.e),
        ("y = 4E-03x + 1", 1, 1.004),
        ("cos(1e6x)", 0, 1),
        ("xy/y + sinx + 2pix", 1, 1 + math.sin(1) + 2 * math.pi),
    ],
)
def test_a_meaning_from_the_manuals(text, x, expected):
    formula = read_formula(text)
    assert formula(*[np.array([float(x)])] * len(formula.variables))[0] == pytest.approx(expected)
    assert len(interpretations(text)) == 1


@pytest.mark.parametrize(
    ("text", "x", "taken", "other"),
    [
        ("y = 2E+03e-0.5x", 2, 2000 / math.e, 2000 * math.e - 1),
        ("y = 4e-3x", 1, 0.004, 4 * math.exp(-3)),
        ("y = 3e2t", 1, 300, 3 * math.exp(2)),
        ("y = e-0.5x", 2, math.e - 1, 1 / math.e),
        ("x => 0 < x < 1", -2, 1, 0),
        ("@(x) 0 < x < 1", -2, 1, 0),
        ("@(x) 2^x^2", 3, 64, 512),
        ("1/2*expf(x)", 0, 0, 0.5),
        ("abs(x) * M_E", -1.5, 1.5 * math.e, math.e),
        ("lambda x: 1.0*((x >= 0.5) + (x <= 0.5001))", 0.5, 2, 1),
        ("lambda x: sinc(x)", 0.5, 2 / math.pi, 2 * math.sin(0.5)),
        ("lambda x: remainder(x, 1)", 0.75, 0.75, -0.25),
    ],
)
def test_both_meanings_are_given(text, x, taken, other):
    values = [read_formula(each.text)(np.array([float(x)]))[0] for each in interpretations(text)]
    assert values == pytest.approx([taken, other])


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("=LOGNORM.DIST(A1,0,1,TRUE)", "Unknown name 'lognorm.dist'"),
        ("=EXPON.DIST(A1,1,TRUE)", "Unknown name 'expon.dist'"),
        ("LOGNORM.DIST(x,0,1,1)", "Unknown name 'lognorm.dist'"),
        ("special.gammasgn(x)", "Unknown name 'gammasgn'"),
        ("np.sin(x) + gammasgn(x)", "Unknown name 'gammasgn'"),
        ("F.logsigmoid(x)", "Unknown name 'logsigmoid'"),
        ("x.logsigmoid()", "Unknown name 'x.logsigmoid'"),
        ("(2*x).logsigmoid()", "Unknown name 'logsigmoid'"),
        ("np.log3(x)", "Unknown name 'log3'"),
        ("x * np.y", "Unknown name 'y'"),
        ("lambda x, y: xy", "Unknown name 'xy'"),
        ("@(x) expm(x)", "Unknown name 'expm'"),
        ("x => sinx", "Unknown name 'sinx'"),
        ("=2*PIX", "Unknown name 'pix'"),
        ("lambda x: pi(x)", "not a known function"),
        ("lambda x: x % np.foo(2)", "Unknown name 'foo'"),
        ("(lambda x: x**2)(3)", "cannot be used as a number"),
        ("np.piecewise(x, [x > 0], [lambda x: " + "np.sinc(" * 30 + "x" + ")" * 30 + "])", "Simplify"),
        ("=A1&1", "joins text"),
        ("x => x^2", "works on bits"),
        ("x => x | 0", "works on bits"),
        ("np.where(x > 0 & x < 1, 1, 0)", "its own brackets"),
        ("np.max(x, 0)", "use maximum"),
        ("torch.max(x, 0)", "is an axis"),
        ("np.log(x, 2)", "takes one argument"),
        ("alpha = 2; torch.add(x, x, alpha=alpha)", "no argument named alpha"),
        ("@(x) 2^-x^2", "Use brackets"),
    ],
)
def test_what_is_not_known_whole_is_refused(text, says):
    with pytest.raises(Refusal, match=says):
        read_formula(text)
