"""Random models from PyTorch, scikit-learn and ONNX, each with its own output in float64."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

Box = tuple[tuple[float, float], ...]


@dataclass(frozen=True)
class Model:
    held: Any  # What a user would give to `measure_network`.
    values: Callable[[NDArray[np.float64]], NDArray[np.float64]]
    description: str
    doubt: float = 1e-11  # How far `values` may be from the exact ones, as a share of their size.


def _sizes(random: Random, box: Box) -> list[int]:
    return [len(box), *(random.choice([1, 3, 8, 16]) for _ in range(random.randint(1, 3))), 1]


def pytorch_model(random: Random, box: Box) -> Model:
    """It is given in training mode, and its weights come from a checkpoint after any pruning or normalising."""
    import torch
    from torch import nn
    from torch.nn.utils import parametrizations, prune

    torch.manual_seed(random.getrandbits(32))
    activations = [
        *(getattr(nn, name) for name in "ReLU ReLU Tanh Sigmoid GELU SiLU SELU Mish Hardswish PReLU ReLU6".split()),  # noqa: SIM905
        lambda: nn.LeakyReLU(random.uniform(-1, 2)),
        lambda: nn.CELU(random.choice([-2, 0.3])),
        lambda: nn.Softplus(random.uniform(0.5, 3), random.choice([1, 20])),
    ]
    changes: dict[str, Callable[[Any], Any]] = {
        "pruned": lambda layer: prune.random_unstructured(layer, "weight", 0.3),
        "weight_norm": nn.utils.weight_norm,
        "spectral_norm": nn.utils.spectral_norm,
        "parametrised": parametrizations.spectral_norm,
        "hooked": lambda layer: layer.register_forward_hook(lambda _layer, _inputs, output: 3 * output - 1),
    }
    modules, words = [], []
    for inputs, outputs in pairwise(_sizes(random, box)):
        modules.append(layer := nn.Linear(inputs, outputs, bias=random.random() < 0.8))
        if random.random() < 0.4:
            words.append(random.choice(list(changes)))
            with warnings.catch_warnings(action="ignore"):  # The older weight_norm is deprecated, and still in use.
                changes[words[-1]](layer)
        modules += [nn.BatchNorm1d(outputs)] * (random.random() < 0.3) + [random.choice(activations)()]
        modules += [nn.Dropout()] * (random.random() < 0.2)
    lows, highs = torch.tensor(box).T

    class Scaled(nn.Sequential):  # type: ignore[misc]
        def forward(self, x: Any) -> Any:
            return super().forward((x - lows) / (highs - lows) * 4 - 2).squeeze(-1)

    model = Scaled(*modules[: -1 if random.random() < 0.7 else None])
    model.load_state_dict(
        {
            name: each if name.endswith(("mask", "tracked")) else each * (0.5 + 2 * torch.rand_like(each))
            for name, each in model.state_dict().items()
        }
    )
    is_double = random.random() < 0.5
    if is_double:
        model.double()
        lows, highs = lows.double(), highs.double()

    def values(points: NDArray[np.float64]) -> NDArray[np.float64]:
        nonlocal lows, highs
        lows, highs = lows.double(), highs.double()
        with torch.no_grad():
            return np.ravel(model.eval().double()(torch.tensor(points)).numpy())

    words += [type(each).__name__ for each in model] + ["float64" if is_double else "float32"]
    # A float32 model works out its normalised weights and its box in float32, and in float64 they move a little.
    return Model(model, values, " ".join(words), 1e-11 if is_double else 1e-5)


def scikit_learn_model(random: Random, box: Box) -> Model:
    from sklearn.compose import ColumnTransformer, TransformedTargetRegressor
    from sklearn.decomposition import PCA
    from sklearn.neural_network import MLPRegressor
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler

    def scaler() -> Any:
        return random.choice([StandardScaler(), MinMaxScaler((-2, 1)), MaxAbsScaler(), RobustScaler()])

    def step() -> Any:
        columns = ColumnTransformer([("last", scaler(), [-1])], remainder=random.choice(["passthrough", scaler()]))
        return random.choice(["passthrough", scaler(), PCA(whiten=random.random() < 0.5), PCA(1), columns])

    activation = random.choice(["relu", "relu", "tanh", "logistic", "identity"])
    regressor = MLPRegressor(
        hidden_layer_sizes=_sizes(random, box)[1:-1], activation=activation, max_iter=20, random_state=0
    )
    model = make_pipeline(*(step() for _ in range(random.randint(0, 3))), regressor)
    if random.random() < 0.3:
        model = TransformedTargetRegressor(model, transformer=scaler())
    lows, highs = np.transpose(box)
    x = np.random.default_rng(random.getrandbits(32)).uniform(lows, highs, (50, len(box)))
    with warnings.catch_warnings(action="ignore"):  # The training is cut short.
        model.fit(x.astype(random.choice([np.float32, np.float64])), np.sin(3 * x).sum(axis=1))
    return Model(model, model.predict, " ".join(str(model).split()))


def onnx_model(random: Random, box: Box) -> Model:
    """Each layer is written in another style. ONNX Runtime runs it, which is not what approxlab compares with."""
    import onnxruntime
    from onnx import TensorProto, helper, numpy_helper

    rng = np.random.default_rng(random.getrandbits(32))
    nodes: list[Any] = []
    constants: list[Any] = []

    def emit(operator: str, *inputs: Any, outputs: int = 1, **attributes: Any) -> Any:
        names = [each if isinstance(each, str) else f"c{len(constants) + index}" for index, each in enumerate(inputs)]
        for index, each in enumerate(inputs):
            constants.append(None if isinstance(each, str) else numpy_helper.from_array(np.array(each), names[index]))
        results = [f"t{len(nodes)}.{index}" for index in range(outputs)]
        nodes.append(helper.make_node(operator, names, results, **attributes))
        return results if outputs > 1 else results[0]

    lows, highs = np.transpose(box)
    h = emit("Div", emit("Sub", "x", (lows + highs) / 2), (highs - lows) / 4)
    sizes = _sizes(random, box)
    for depth, (inputs, outputs) in enumerate(pairwise(sizes)):
        w, b = rng.normal(size=(outputs, inputs)) / np.sqrt(inputs), rng.normal(size=outputs)
        match random.choice(["Gemm", "MatMul", "transA", "columns", *["Split"] * (inputs > 1)]):
            case "Gemm":
                h = emit("Gemm", h, w, b, transB=1, alpha=random.uniform(0.5, 2), beta=random.uniform(-1, 1))
            case "MatMul":
                h = emit("Add", b, emit("MatMul", h, w.T))
            case "transA":
                h = emit("Gemm", emit("Transpose", h), w.T, b, transA=1)
            case "columns":
                h = emit("Transpose", emit("Add", emit("MatMul", w, emit("Transpose", h)), b[:, None]))
            case _:
                left, right = emit("Split", h, [1, inputs - 1], outputs=2, axis=1)
                h = emit("Add", emit("MatMul", left, w.T[:1]), emit("Gemm", right, w.T[1:], b))
        if depth < len(sizes) - 2:
            name = random.choice(["Relu", "Relu", "Tanh", "Sigmoid", "Abs", "Sin", "Clip"])
            h = emit(name, h, *[-0.5, 1.0] * (name == "Clip"))
    x, y = (
        helper.make_tensor_value_info(name, TensorProto.DOUBLE, ["n", size]) for name, size in (("x", len(box)), (h, 1))
    )
    graph = helper.make_graph(nodes, "random", [x], [y], [each for each in constants if each is not None])
    content = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8).SerializeToString()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Its optimiser folds a factor into a product as a float32 attribute.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    session = onnxruntime.InferenceSession(content, options)
    description = " ".join(node.op_type for node in nodes)
    return Model(content, lambda points: session.run(None, {"x": points})[0][:, 0], description)
