"""Running an export as its user would, and a network's values in exact arithmetic to compare it with."""

import ctypes
import io
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-untyped,unused-ignore]
from mpmath import mp  # type: ignore[import-untyped,unused-ignore]

from benchmarks.audit.exact import Real
from benchmarks.audit.networks import Json
from benchmarks.audit.panels import Floats

# Derived: a weight of 1e300 may cancel against another, and the result must still have a float's digits.
BITS = 1_200
GCC = ["gcc", "-std=c99", "-O2", "-pedantic", "-Wall", "-Wextra", "-Werror", "-shared", "-fPIC"]
# With every product rounded, and with multiply-adds fused if this processor has them.
BUILDS = {"plain": ["-ffp-contract=off"], "fused": ["-ffp-contract=fast", "-march=native"]}

ACTIVATIONS: dict[str, Callable[[Real], Real]] = {
    "step": lambda z: mp.mpf(z >= 0),
    "relu": lambda z: max(z, 0),
    "leaky-relu": lambda z: max(z, 0.01 * z),
    "sigmoid": lambda z: 1 / (1 + mp.exp(-z)),
    "tanh": mp.tanh,
    "softplus": lambda z: mp.log1p(mp.exp(z)),
    "gelu": lambda z: z * mp.ncdf(z),
    "gaussian": lambda z: mp.exp(-z * z),
    "exp": mp.exp,
    "cos": mp.cos,
    "square": lambda z: z**2,
    "cube": lambda z: z**3,
    "identity": lambda z: z,
    "atan(x)": mp.atan,
    "x/(1+abs(x))": lambda z: z / (1 + abs(z)),
    "where(x>0, x, exp(x)-1)": lambda z: z if z > 0 else mp.expm1(z),
}


def exact_values(network: Json, points: Floats, bits: int = BITS) -> list[Real]:
    values = []
    with mp.workprec(bits):
        for h in points.tolist():
            for layer in network["layers"]:
                name = layer["activation"]
                activation = ACTIVATIONS[name if isinstance(name, str) else name["formula"]]
                rows = zip(layer["weights"], layer["biases"], strict=True)
                h = [activation(mp.fdot(row, h) + bias) for row, bias in rows]
            values.append(mp.mpf(h[0]))
    return values


def run_c(source: bytes, points: Floats, build: str = "plain") -> Floats:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "f.c").write_bytes(source)
        subprocess.run([*GCC, *BUILDS[build], "f.c", "-o", "f.so", "-lm"], cwd=folder, check=True)
        f = ctypes.CDLL(str(Path(folder, "f.so"))).f
    f.restype = ctypes.c_double
    return np.array([f((ctypes.c_double * len(row))(*row)) for row in points.tolist()])


def run_python(source: bytes, points: Floats) -> Floats:
    module: dict[str, Any] = {}
    exec(source, module)
    return np.asarray(module["f"](points))


def run_onnx(model: bytes, points: Floats) -> Floats:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return np.asarray(onnxruntime.InferenceSession(model, options).run(None, {"x": points})[0][:, 0])


def breakpoints_in(table: bytes) -> Floats:
    return np.loadtxt(io.BytesIO(table), delimiter=",", skiprows=1).T


def run_breakpoints(table: bytes, points: Floats) -> Floats:
    return np.asarray(np.interp(points[:, 0], *breakpoints_in(table)))
