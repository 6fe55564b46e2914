"""Random and damaged input, and what must hold whatever the input is. The fuzzers and their quick tests share it."""

import contextlib
import json
import random
from typing import Any
from unittest.mock import patch

import httpx
import numpy as np
from pydantic_core import to_json

from approxlab import checker
from approxlab.methods import METHODS
from approxlab.model.activations import NAMED
from approxlab.reading import read_formula
from approxlab.refusal import Refusal
from approxlab.rigorous.operations import FUNCTIONS
from approxlab.tables import read_table
from approxlab.targets.presets import PRESETS

FORMULAS = [
    *(preset.written_out(None)[0] for preset in PRESETS.values()),
    "f = lambda t: np.where(t < 1, t**2, np.log10(t));  # note",
    r"\frac13\left|x\right|+\operatorname{erf}\sqrt[3]{x}-\log_2 x+\sum_{k=1}^{4}\sin(kx)/k",
    r"\begin{cases} x^2 & \text{if } x<0 \\ 1 & \text{otherwise}\end{cases}",
    "=IF(A1>0,5;POWER(A1;2);-1)",
    "@(x) x.^2./(1+x) % note",
    "x => x > 0 ? Math.PI * x : 0",
    r"\left\{0<x<1: x⁻², ½\right\}",
]
TABLES = [
    b'# note\nTitle\n\nname,x,y\n"a, b",1,"1,250.5"\nc,2,NA\nd,3,(4%)\n',
    "Zeit;Höhe\r\n(s);(m)\r\n01.02.2024 10:30;1,5\r\n13.02.2024 11:00;2,5\r\n".encode("cp1252"),
    "t\tv\n2024-01-31T10:00+01:00\t1e3\nMar 3, 2024\t−2\n".encode("utf-16"),
    b"Data:  y  x\n  1.2E0  .5D0\n  2  3\n",
    b"| x | y |\n|---|---|\n| 10:30 pm | 2 |\n| 11:00 pm | 3 |\n",
]
CERTIFICATES = [
    b'{"format": "approxlab-certificate", "version": 1, "formula": "%s", "domain": [[0, 1]], "bound": 0.75, "network": '
    b'{"layers": [{"weights": [[1], [2]], "biases": [0, -1], "activation": "%s"}, {"weights": [[1, -0.5]], '
    b'"biases": [0], "activation": "identity"}]}%s}' % parts
    for parts in [
        (b"x1**2", b"relu", b', "floor": {"nodes": 1, "value": 0.03, "points": [[0, 0.25, 0.5], [0.5, 0.75, 1]]}'),
        (b"where(0.2 < x1 <= 1e0 and not x1 == 3, sqrt(x1), -e) % pi", b"step", b""),
        (b"max(besselj(2, x1), floor(3*x1)/7) if x1 else 2**-x1", b"tanh", b""),
    ]
]
NUMBERS = ["0", "1", "2", "0.5", "0.3", "7", "40", "π", "1e-9", "1e9", "1e-300", "1e99", "1e300"]
DOMAINS = [[0, 1], [0, 1], [-1, 1], [-50, 30], [1e6, 1e6 + 1], [0, 1e-14], [-1e15, 1e15], [1, 1 + 2e-9], [1e-300, 1]]


def check_formula(raw: bytes) -> None:
    """It is refused; or it can be typeset and evaluated, and its reading reads back as the same function."""
    try:
        formula = read_formula(raw.decode(errors="surrogateescape"))
    except Refusal as refusal:
        json.dumps(refusal.message)
        return
    assert formula.mathml.startswith("<math")
    points = [np.array([0.31, 0.77, 2.9])] * len(formula.variables)
    with contextlib.suppress(Refusal):  # Written out in full, it may pass a limit.
        again = read_formula(formula.text)
        assert again.variables == formula.variables
        assert np.allclose(again.raw(*points), formula.raw(*points), equal_nan=True)


def check_table(raw: bytes) -> None:
    """It is refused; or it has columns of one length, finite numbers, and two different suggestions."""
    with contextlib.suppress(Refusal):
        table = read_table(raw)
        assert len({len(column.values) for column in table.columns}) == 1
        assert table.x != table.y
        json.loads(to_json(table), parse_constant=_not_a_number)


def check_certificate(raw: bytes) -> None:
    """It is decided, or told what is wrong with it. The checker never meets a fault of its own."""
    with patch.object(checker, "MOST_BOXES", 10):
        message = checker.check(raw).message
    assert not message.startswith("The checker failed"), message


READERS = {
    "formulas": (check_formula, [text.encode() for text in FORMULAS]),
    "tables": (check_table, TABLES),
    "certificates": (check_certificate, CERTIFICATES),
}


def check_reply(reply: httpx.Response) -> None:
    """It is a refusal in the usual shape, or JSON with only finite numbers whose bounds are in order."""
    assert reply.status_code in (200, 413, 422), reply.status_code
    body = json.loads(reply.text, parse_constant=_not_a_number)
    if reply.status_code != 200:
        assert {"loc", "msg", "type"} <= set(body["detail"][0])
    elif "errors" in body:
        errors, promise, slack = body["errors"], body.get("guarantee"), body["details"]["rounding_level"]
        assert 0 <= errors["l1"] <= errors["l2"] * (1 + 1e-9) <= errors["sup"] * (1 + 2e-9)
        assert body["proven_sup"] is None or errors["sup"] <= body["proven_sup"]
        assert body["floor"] is None or body["floor"]["value"] <= errors["sup"] + slack
        assert not promise or promise["kind"] == "expected" or errors[promise["norm"]] <= promise["value"]


def _not_a_number(word: str) -> None:
    raise AssertionError(word)


def damaged(sample: bytes, others: list[bytes], luck: random.Random) -> bytes:
    for _ in range(luck.randint(1, 4)):
        other, cut = luck.choice(others), luck.randint(0, len(sample))
        start = luck.randrange(len(other))
        patch = luck.choice([b"", luck.randbytes(1), other[start : start + luck.randint(1, 12)]])
        sample = sample[:cut] + patch + sample[cut + luck.randint(0, 3) :]
    return sample


def wild_formula(luck: random.Random, depth: int = 3, variables: str = "x") -> str:
    if not depth:
        return luck.choice(variables) if luck.random() < 0.65 else luck.choice(NUMBERS)
    parts = [wild_formula(luck, luck.randrange(depth), variables) for _ in range(3)]
    name = luck.choice(sorted(FUNCTIONS))
    call = f"{name}({', '.join(parts[: FUNCTIONS[name].arity or 2])})"
    return luck.choice([call, f"({parts[0]} {luck.choice('+-**/^<')} {parts[1]})"])


def wild_target(luck: random.Random) -> dict[str, Any]:
    count, scale = luck.choice([2, 3, 5, 60]), float(luck.choice(NUMBERS[1:7] + NUMBERS[8:12]))
    x, y = ([luck.choice([0, 1, luck.random(), luck.random()]) * size for _ in range(count)] for size in (1, scale))
    targets: list[dict[str, Any]] = [
        *[{"formula": wild_formula(luck), "domain": [luck.choice(DOMAINS)]}] * 5,
        {"formula": wild_formula(luck, variables="xy"), "domain": luck.choices(DOMAINS, k=2)},
        {"preset": luck.choice(sorted(PRESETS))},
        {"points": {"x": x, "y": y}, "holdout": luck.choice([0, 0.5, 0.9])},
        {"points": {"x": sorted(luck.random() for _ in y), "y": y}, "as": "curve"},
    ]
    return luck.choice(targets)


def wild_request(luck: random.Random) -> dict[str, Any]:
    """Well formed, so that it gets past validation and into the numerics."""
    method = METHODS[luck.choice([*METHODS, "best", "best", "best"])]
    allowed: list[Any] = [name for name, each in NAMED.items() if not method.activation_objection(each)]
    allowed += [{"formula": wild_formula(luck, 2)}] * 2 * (len(allowed) > 4)
    request = {"target": wild_target(luck), "method": method.name, "activation": luck.choice(allowed)}
    sizes = {"width": luck.choice([1, 2, 3, 7, 20]), "epsilon": luck.choice([1e-300, 0.02, 0.3, 1e300])}
    if method.sizes:
        size = luck.choice([method.sizes[0], *method.sizes])
        request[size] = sizes[size]
    options = {
        "best": {"weights": luck.choice(["small", "free"])},
        "sample": {"scheme": luck.choice(["importance", "uniform", "stratified"])},
        "train": {"steps": 40, "learning_rate": luck.choice([0.01, 1e9]), "initial_scale": luck.choice([0, 1, 1e6])},
    }
    pictures = [
        "integral",
        "density",
        "one-node",
        "band",
        "schemes",
        "spectrum",
        "edges",
        "cost",
        "budget",
        "stage-two",
    ]
    view = {"nodes": True, "window": [-9, 9], "illustration": luck.choice(pictures), "sweep": luck.choice([0, 0.5, 1])}
    return request | {"norm": luck.choice(["sup", "l2"]), "options": options.get(method.name, {}), "view": view}
