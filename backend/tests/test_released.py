"""Every Python name that was released still works from its old path, with its old arguments."""

import subprocess
import sys

import numpy as np
import pytest

RELEASED = {
    "approxlab": "Approximation ErrorCurve Refusal approximate error_curve evaluation",
    "approxlab.activations": "Activation NAMED typed_activation",
    "approxlab.algebra": "combine",
    "approxlab.arrays": "Array",
    "approxlab.catalog": "catalog",
    "approxlab.contract.networks": "NetworkSpec",
    "approxlab.contract.requests": "CombineRequest ExportRequest MeasureRequest TrainRequest",
    "approxlab.experiment": "measure",
    "approxlab.export": "export",
    "approxlab.formula": "read_formula",
    "approxlab.rigorous.operations": "FUNCTIONS",
    "approxlab.lessons": "Lesson lessons read_lesson",
    "approxlab.limits": "LIMITS",
    "approxlab.measure.errors": "survey",
    "approxlab.measure.floors": "floor_of",
    "approxlab.measure.proof": "prove",
    "approxlab.methods": "METHODS",
    "approxlab.methods.best": "best_network smooth",
    "approxlab.refusal": "Refusal",
    "approxlab.solvers.gradient": "Trainee optimizer",
    "approxlab.tables": "read_table",
    "approxlab.tables.columns": "Conventions",
    "approxlab.targets.build": "from_formula",
    "approxlab.targets.curve": "Curve",
    "approxlab.targets.presets": "PRESETS Preset",
    "approxlab.threads": "one_thread",
    "approxlab.training": "snapshots",
    "approxlab.web.app": "create_app",
    "approxlab.web.cache": "Packed Replies",
    "approxlab.web.settings": "Settings",
}


def test_every_released_name_imports_in_a_fresh_process():
    lines = [f"from {module} import {', '.join(names.split())}" for module, names in RELEASED.items()]
    lines += [f"import {module}; {module}.{names.split()[0]}" for module, names in RELEASED.items()]
    result = subprocess.run([sys.executable, "-c", "\n".join(lines)], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def test_the_steps_of_a_fit_can_be_called_one_by_one():
    from approxlab.activations import NAMED
    from approxlab.measure.proof import prove
    from approxlab.threads import one_thread

    from approxlab.measure.errors import survey
    from approxlab.measure.floors import floor_of
    from approxlab.methods.best import best_network
    from approxlab.targets.build import from_formula

    with one_thread():
        curve = from_formula("x^2")
        network = best_network(curve, NAMED["relu"], "sup", 4)
        error = survey(curve, network).errors.sup
        assert floor_of(curve, NAMED["relu"], 4).value == pytest.approx(1 / 200, rel=1e-3)
        assert 1 / 200 <= error <= prove(curve, network, error).bound <= 1 / 128


def test_the_operations_take_their_released_requests():
    from approxlab.algebra import combine
    from approxlab.catalog import catalog
    from approxlab.experiment import measure
    from approxlab.training import snapshots

    from approxlab import approximate
    from approxlab.contract.requests import CombineRequest, MeasureRequest, TrainRequest

    line = approximate("x", width=1).network
    assert measure(MeasureRequest(target="x^2", network=line)).errors.sup == pytest.approx(0.25)
    double = combine(CombineRequest(operation="sum", left=line, right=line)).network
    assert double(np.array([0.25])) == pytest.approx([0.5])
    assert list(snapshots(TrainRequest(target="x", width=2, options={"steps": 3})))[-1].step == 3
    assert "best" in [method.name for method in catalog().methods]
