"""Data within the stated limits can be sent to every route that takes a target."""

import json

import numpy as np
import pytest

from approxlab.limits import LIMITS

# No float takes more room than this one, in JavaScript's JSON or in Python's, with its comma.
LONGEST = "-0.0000012345678901234567,"
NETWORK = {
    "layers": [
        {"weights": [[1] * 11], "biases": [0], "activation": "relu"},
        {"weights": [[1]], "biases": [0], "activation": "identity"},
    ]
}


def test_a_body_has_room_for_the_most_data_beside_the_largest_network_that_is_measured():
    numbers = LIMITS.points * (LIMITS.inputs + 1) + LIMITS.measured_weights + LIMITS.network_nodes
    brackets = 2 * (LIMITS.points + LIMITS.network_nodes)
    assert numbers * len(LONGEST) + brackets < min(LIMITS.body_bytes, LIMITS.export_bytes)


def test_forty_thousand_rows_of_twelve_columns_are_measured(api):
    x = np.random.default_rng(0).random((40_000, 11))
    target = {"points": {"x": x.tolist(), "y": (x.sum(axis=1) + 0.25).tolist()}, "as": "data"}
    body = json.dumps({"target": target, "network": NETWORK}, separators=(",", ":"))
    assert len(body) > 9e6
    reply = api.post("measure", content=body, headers={"Content-Type": "application/json"})
    assert reply.json()["errors"]["l2"] == pytest.approx(0.25)
