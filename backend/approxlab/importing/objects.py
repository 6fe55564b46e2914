"""From a PyTorch or scikit-learn model in memory to the signal of its outputs. Neither library is imported."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from approxlab.arrays import Array
from approxlab.formula.tree import Node, apply
from approxlab.importing.activations import UNARY, clip, number
from approxlab.importing.signals import Signal
from approxlab.refusal import Refusal

# By PyTorch's name: ONNX's, and the module's attribute for each of that one's arguments.
TORCH_ACTIVATIONS = {
    **{name: (name,) for name in ("Tanh", "Sigmoid", "Softsign", "Mish")},
    "ReLU": ("Relu",),
    "LeakyReLU": ("LeakyRelu", "negative_slope"),
    "ELU": ("Elu", "alpha"),
    "CELU": ("Celu", "alpha"),
    "SELU": ("Selu",),
    "GELU": ("Gelu", "approximate"),
    "SiLU": ("Swish",),
    "Hardswish": ("HardSwish",),
}
SKLEARN_ACTIVATIONS = {"relu": "Relu", "tanh": "Tanh", "logistic": "Sigmoid", "exp": "Exp"}


def signal_of(model: Any) -> Signal:
    if _name(model, "forward", "torch") in ("Sequential", "Linear"):
        return _from_torch(list(_modules(model)))
    if _name(model, "fit", "sklearn"):
        if not hasattr(model, "n_features_in_"):
            raise Refusal(f"The {type(model).__name__} is not fitted. Call its fit method first.")
        return _through_sklearn(Signal.of_inputs(model.n_features_in_), model)
    raise Refusal(
        f"A network cannot be read from this {type(model).__name__}. Give a torch.nn.Sequential, a fitted "
        "MLPRegressor, or the path of an ONNX or JSON file. Export any other PyTorch module with torch.onnx.export."
    )


def _name(thing: Any, method: str, library: str) -> str | None:
    """The library's class whose method this uses. None for a user's class that has a method of its own."""
    owner = next((each for each in type(thing).__mro__ if method in vars(each)), object)
    return owner.__name__ if owner.__module__.startswith(f"{library}.") else None


def _modules(module: Any) -> Iterator[Any]:
    if _name(module, "forward", "torch") == "Sequential":
        for child in module:
            yield from _modules(child)
    else:
        yield module


def _array(tensor: Any, otherwise: float = 0.0) -> Array:
    return np.asarray(otherwise if tensor is None else tensor.detach().cpu().double().numpy())


def _from_torch(modules: list[Any]) -> Signal:
    """As the model computes after model.eval()."""
    inputs = next((each.in_features for each in modules if hasattr(each, "in_features")), 1)
    signal = Signal.of_inputs(inputs)
    for module in modules:
        match _name(module, "forward", "torch"):
            case "Linear":
                signal = signal.linear(_array(module.weight), _array(module.bias))
            case "_BatchNorm" if module.running_mean is not None:
                mean, variance = _array(module.running_mean), _array(module.running_var) + module.eps
                signal = signal.normalised(mean, variance, _array(module.weight, 1.0), _array(module.bias))
            case "Identity" | "Dropout" | "AlphaDropout" | "Flatten":
                pass
            case name:
                signal = signal.through(_torch_activation(name, module))
    return signal


def _torch_activation(name: str | None, module: Any) -> Callable[[Node], Node]:
    match name:
        case str() if name in TORCH_ACTIVATIONS:
            operator, *attributes = TORCH_ACTIVATIONS[name]
            return lambda z: UNARY[operator](z, *(getattr(module, each) for each in attributes))
        case "Hardtanh":
            return partial(clip, min=module.min_val, max=module.max_val)
        case "Hardsigmoid":
            return partial(UNARY["HardSigmoid"], alpha=1 / 6)
        case "PReLU" if module.num_parameters == 1:
            return partial(UNARY["LeakyRelu"], alpha=_array(module.weight).item())
        case "Softplus":
            return partial(_softplus, beta=module.beta, threshold=module.threshold)
    raise Refusal(
        f"The network has the module {str(module)[:80]}, which cannot be read. Use Linear, BatchNorm1d with running "
        "statistics, Dropout and the usual activations; or export it with torch.onnx.export, and load that file."
    )


def _softplus(z: Node, beta: float, threshold: float) -> Node:
    """PyTorch's is a straight line past its threshold."""
    u = apply("*", number(beta), z)
    return apply("/", apply("where", apply(">", u, number(threshold)), u, apply("softplus", u)), number(beta))


def _through_sklearn(signal: Signal, step: Any) -> Signal:
    match type(step).__name__:
        case _ if step is None or step == "passthrough":
            return signal
        case "Pipeline":
            for _, each in step.steps:
                signal = _through_sklearn(signal, each)
            return signal
        case "GridSearchCV" | "RandomizedSearchCV":
            return _through_sklearn(signal, step.best_estimator_)
        case "TransformedTargetRegressor":
            factors, shifts = _scaling(step.transformer_)
            return _through_sklearn(signal, step.regressor_).scaled(1 / factors, -shifts / factors)
        case "MLPRegressor":
            if not hasattr(step, "coefs_"):
                raise Refusal("The MLPRegressor is not fitted. Call its fit method first.")
            names = [*[step.activation] * (len(step.coefs_) - 1), step.out_activation_]
            for weights, biases, name in zip(step.coefs_, step.intercepts_, names, strict=True):
                signal = signal.linear(weights.T, biases)
                signal = signal if name == "identity" else signal.through(UNARY[SKLEARN_ACTIVATIONS[name]])
            return signal
    return signal.scaled(*_scaling(step))


def _scaling(scaler: Any) -> tuple[Array, Array]:
    """The factors and the shifts."""
    match None if getattr(scaler, "clip", False) else type(scaler).__name__:
        case "MinMaxScaler":
            return scaler.scale_, scaler.min_
        case "StandardScaler":
            centre = scaler.mean_ if scaler.with_mean else 0.0
        case "RobustScaler":
            centre = scaler.center_ if scaler.with_centering else 0.0
        case "MaxAbsScaler":
            centre = 0.0
        case _:
            raise Refusal(
                f"The model has the step {str(scaler)[:80]}, which cannot be read. Use an MLPRegressor, with "
                "StandardScaler, MinMaxScaler, MaxAbsScaler or RobustScaler, and no clipping."
            )
    scale = np.asarray(1.0 if scaler.scale_ is None else scaler.scale_, dtype=float)
    return 1 / scale, -centre / scale
