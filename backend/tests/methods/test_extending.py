"""One new entry is all that an activation or a preset needs."""

import numpy as np
import pytest

from approxlab import approximate
from approxlab.contract.requests import ExportRequest
from approxlab.export import export
from approxlab.model.activations import NAMED, Activation
from approxlab.operations.catalog import catalog
from approxlab.targets.presets import PRESETS, Preset


def test_a_new_activation_and_a_new_preset_work_everywhere(monkeypatch):
    monkeypatch.setitem(NAMED, "mish", Activation("mish", "Mish", "z·tanh(softplus(z))"))
    monkeypatch.setitem(PRESETS, "cubic", Preset("cubic", "Cubic", "x³ − x", "It turns twice.", (-2, 2)))
    offered = catalog.__wrapped__()
    assert (offered.activations[-1].name, offered.presets[-1].name) == ("mish", "cubic")
    request, x = {"target": {"preset": "cubic"}, "activation": "mish"}, np.linspace(-2, 2, 50)
    assert approximate(request, method="train").errors.l2 < 0.3
    assert approximate(request, method="two-stage").errors.sup <= 0.1
    fit, module = approximate(request, width=4), {}
    assert fit.proven_sup < 0.01
    exec(export(ExportRequest(network=fit.network, format="numpy")).content, module)
    assert module["f"](x) == pytest.approx(x**3 - x, abs=fit.proven_sup)
