import copy
import inspect
import json
import math
import pickle
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from typing import get_args

import numpy as np
import pandas as pd
import plotly.io
import pytest

import approxlab
from approxlab.contract.requests import ApproximateRequest
from approxlab.library.calls import MethodName
from approxlab.methods import METHODS
from approxlab.operations import experiment

PLOTLY = "application/vnd.plotly.v1+json"


@pytest.fixture(scope="module")
def fit():
    return approxlab.approximate(lambda x: x**2, domain=(0, 2), width=4)


def test_a_traced_function_is_proven_as_its_formula_is(fit):
    assert fit == approxlab.approximate("x^2", domain=(0, 2), width=4)
    assert fit.floor.value == pytest.approx(4 / 200, rel=1e-3)
    assert fit.floor.value <= fit.errors.sup <= fit.proven_sup


def test_a_multiple_of_pi_keeps_its_hole():
    fit = approxlab.approximate(lambda x: np.sin(np.pi * x) / (x - 1), domain=(0, 2), width=8)
    assert abs(fit.network([1])[0] + math.pi) <= fit.proven_sup < 0.05


@pytest.mark.parametrize("method", ["best", "grid"])
def test_a_sampled_function_gets_no_claims_and_an_honest_error(method):
    fit = approxlab.approximate(math.sqrt, domain=(0, 2), width=8, method=method, activation="relu")
    assert (fit.target.kind, fit.proven_sup, fit.floor, fit.guarantee) == ("sampled", None, None, None)
    assert fit.errors.l2 == pytest.approx(
        np.sqrt(np.mean((fit.network(even := np.linspace(0, 2, 200_001)) - np.sqrt(even)) ** 2)), rel=0.05
    )
    assert "math module" in repr(fit)
    x = np.linspace(0, math.sqrt(2), 200_001) ** 2
    assert fit.errors.sup == pytest.approx(np.abs(fit.network(x) - np.sqrt(x)).max(), rel=0.01)
    curve = approxlab.error_curve(math.sqrt, widths=[2], method=method, activation="relu")
    assert (curve.points[0].floor, curve.points[0].guarantee, curve.warnings[0].code) == (None, None, "sampled")


def test_a_ramp_between_two_samples_does_not_pass_for_a_jump():
    assert approxlab.approximate(lambda x: 1 if x > 0.3 else 0, width=2).errors.sup >= 0.499


def test_pandas_columns_are_fitted_as_their_arrays_are():
    table = pd.DataFrame(np.random.default_rng(0).random((40, 2)), columns=["<b>t</b>", "u"], index=range(80, 40, -1))
    y = (table["<b>t</b>"] - 0.5).abs()
    named = approxlab.approximate((table["<b>t</b>"], y), width=2)
    assert named.errors.sup < 1e-9
    assert named.network == approxlab.approximate((table.to_numpy()[:, :1], list(y)), width=2).network
    assert named.plot().layout.xaxis2.title.text == "&lt;b&gt;t&lt;/b&gt;"
    assert "speed" in approxlab.approximate((table["u"].rename("speed"), y), width=2).export("c").decode()
    several = approxlab.approximate((table, y.to_frame()), width=2, holdout=0.2)
    assert [trace.name for trace in several.plot().data] == ["fitted", "held out", "f = g"]


@pytest.mark.parametrize(
    ("x", "cause"),
    [([0, math.nan, 2], "finite"), (pd.date_range("2020", periods=3), "dates"), (np.arange(4), "4 values of x")],
)
def test_bad_arrays_are_refused(x, cause):
    with pytest.raises(approxlab.Refusal, match=cause):
        approxlab.approximate((x, [1, 2, 3]))


def test_a_result_is_still_the_reply(fit):
    reply = experiment.run(ApproximateRequest(target={"formula": "x^2", "domain": [[0, 2]]}, width=4))
    assert fit.model_dump() == reply.model_dump()
    assert fit.model_dump_json() == reply.model_dump_json()
    assert fit.plot == reply.plot
    assert asdict(fit.plot) == asdict(reply.plot)
    validated = approxlab.Approximation.model_validate_json(fit.model_dump_json())
    for same in (pickle.loads(pickle.dumps(fit)), copy.deepcopy(fit), validated):
        assert same.network.layers == fit.network.layers
        assert same.plot() == fit.plot()
    assert pickle.loads(pickle.dumps(fit.plot)).x == fit.plot.x
    assert approxlab.approximate({"target": "x^2", "width": 4}, width=None, epsilon=0.1).network.width < 4


def test_a_result_shows_itself(fit):
    assert len(repr(fit)) < 300
    assert repr(fit.network) == "<network of 1 input and 4 ReLU nodes>"
    target, network, error, _ = fit.plot().data
    assert target.y == pytest.approx(np.square(target.x))
    assert error.y == pytest.approx(fit.network(network.x) - np.square(network.x))
    shown = json.loads(json.dumps(fit._repr_mimebundle_(include=None, exclude=None)))
    assert fit.floor.statement in shown[PLOTLY]["layout"]["title"]["text"]
    assert fit.floor.statement in shown["text/html"]


def test_exports_are_bytes_or_files(fit, tmp_path):
    fit.export("json", tmp_path / "fit.json")
    assert (tmp_path / "fit.json").read_bytes() == fit.export("json") == fit.network.model_dump_json().encode()
    x, y = np.loadtxt(fit.export("breakpoints", tmp_path / "fit.csv"), delimiter=",", skiprows=1).T
    assert (x[0], x[-1]) == (0, 2)
    assert y == pytest.approx(fit.network(x))
    assert fit.target.formula in fit.export("c").decode()
    with pytest.raises(approxlab.Refusal, match="format"):
        fit.export("pdf")


def test_an_error_curve_is_a_table(tmp_path):
    curve = approxlab.error_curve(np.square, domain=(0, 2), widths=np.array([2, 4]), method="grid", activation="relu")
    table = pd.DataFrame(curve.rows())
    assert list(table["sup"]) == pytest.approx([1 / 4, 1 / 16])
    pd.testing.assert_frame_equal(pd.read_csv(curve.export("csv", tmp_path / "curve.csv")), table)
    assert list(curve.plot().data[0].y) == list(table["sup"])


def test_the_signatures_offer_what_there_is():
    assert set(get_args(MethodName)) == set(METHODS)
    assert set(ApproximateRequest.model_fields) < set(inspect.signature(approxlab.approximate).parameters)


SETTINGS = """
import decimal, gc, logging, os, random, signal, sys, threading, warnings
import flint, mpmath, numpy, psutil, scipy.linalg, scipy.optimize, scipy.special, scipy.stats, threadpoolctl

def settings():
    return {
        "numpy": (numpy.geterr(), numpy.get_printoptions(), numpy.random.get_state()[1].tolist()),
        "scipy": scipy.special.geterr(),
        "warnings": list(warnings.filters),
        "threads": [pool["num_threads"] for pool in threadpoolctl.threadpool_info()],
        "precision": (flint.ctx.prec, flint.ctx.cap, flint.ctx.threads, mpmath.mp.prec, decimal.getcontext().prec),
        "logging": (logging.root.level, list(logging.root.handlers), logging.root.manager.disable),
        "environment": dict(os.environ),
        "interpreter": (sys.getrecursionlimit(), gc.isenabled(), gc.get_freeze_count(), random.getstate()),
        "signals": [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)],
        "running": (threading.active_count(), psutil.Process().children(), psutil.Process().net_connections()),
        "server": {"fastapi", "uvicorn"} & set(sys.modules),
    }

flint.ctx.prec, flint.ctx.cap = 77, 7
before = settings()
import approxlab
imported = settings()
approxlab.approximate(lambda x: numpy.sin(x) / x, domain=(-1, 1), width=2)
print([name for after in (imported, settings()) for name in before if before[name] != after[name]])
"""


def test_importing_and_fitting_change_no_global_setting(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    assert subprocess.check_output([sys.executable, "-c", SETTINGS], text=True).strip() == "[]"


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    notebook = json.loads((Path(__file__).parents[3] / "examples/tour.ipynb").read_text())
    monkeypatch.setattr(plotly.io.renderers, "default", "json")
    names, cells = {}, [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
    for lines in cells:
        exec("".join(lines), names)
    results = [value for value in names.values() if hasattr(value, "verdict")]
    assert len(results) >= 4
    assert all(result._repr_mimebundle_()[PLOTLY]["data"] for result in results)
    # Only a figure that this renderer shows survives conversion to HTML.
    assert "notebook" in plotly.io.renderers.default.split("+")
    assert sum(lines[-1].endswith(".plot()") for lines in cells) == len(results)
