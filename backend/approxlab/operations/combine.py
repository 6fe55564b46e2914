"""Sums and products of networks, exactly: the closure that the Stone–Weierstrass theorem asks for."""

import numpy as np

from approxlab.arrays import Array, sums_by
from approxlab.contract.networks import NetworkSpec
from approxlab.contract.replies import Combination
from approxlab.contract.requests import CombineRequest
from approxlab.limits import LIMITS
from approxlab.model.activations import Activation
from approxlab.model.network import Network
from approxlab.present.numbers import counted
from approxlab.refusal import Refusal, blamed_on


def combine(request: CombineRequest) -> Combination:
    left, right = _shallow(request.left, "left"), _shallow(request.right, "right")
    if left.dimension != right.dimension:
        raise Refusal(f"The networks have {left.dimension} and {right.dimension} inputs. Make them agree.", "right")
    if left.layers[0].activation.formula.tree != right.layers[0].activation.formula.tree:
        raise Refusal("One hidden layer has one activation. Give both networks the same.", "right")
    with np.errstate(all="ignore"):  # Overflow is refused below.
        left, right = _scaled(left, request.coefficients[0]), _scaled(right, request.coefficients[1])
        result = _sum(left, right) if request.operation == "sum" else _product(left, right)
        result = _merged(result) if request.merge else result
    if not result.is_finite:
        raise Refusal("The result's weights overflow float64. Scale the networks down.", kind="overflow")
    return Combination(network=NetworkSpec.of(result))


def _shallow(spec: NetworkSpec, side: str) -> Network:
    with blamed_on(side):
        if not spec.built.is_shallow:
            raise Refusal("Give a network with one hidden layer, and a last layer whose activation is identity.")
        return spec.built


def _parts(network: Network) -> tuple[Array, Array, Array, float]:
    hidden, output = network.layers
    return hidden.weights, hidden.biases, output.weights[0], float(output.biases[0])


def _scaled(network: Network, factor: float) -> Network:
    w, b, a, c = _parts(network)
    return Network.shallow(network.layers[0].activation, w, b, factor * a, factor * c)


def _check_size(width: int, dimension: int) -> None:
    if width > (most := min(LIMITS.network_nodes, 1_000_000 // dimension)):
        raise Refusal(
            f"The result would have {counted(width, 'node')}, and the limit is {most:,}. Use narrower networks.",
            kind="too_large",
        )


def _sum(left: Network, right: Network) -> Network:
    """Stack the nodes: width m + n."""
    _check_size(left.width + right.width, left.dimension)
    (v, p, a, c), (w, q, u, e) = _parts(left), _parts(right)
    return Network.shallow(left.layers[0].activation, np.vstack([v, w]), np.append(p, q), np.append(a, u), c + e)


def _why_no_product(activation: Activation) -> str:
    impossible = "In general this product cannot be made exactly"
    if activation.polynomial is not None and activation.polynomial.degree() > 0:
        return f"{impossible}: multiplying polynomials raises their degree, which no width can do."
    if activation.straight and activation.continuous:
        return f"{impossible}: two sloping lines multiply to a parabola, and these nodes make only straight pieces."
    # It may well exist: Gaussians and steps in one variable are closed under products too.
    return "This product is not supported."


def _product(left: Network, right: Network) -> Network:
    """exp(y)·exp(z) = exp(y + z), for width mn; and 2·cos y·cos z = cos(y + z) + cos(y − z), for 2mn.
    An output bias that is not 0 multiplies the other network's nodes, which adds them once more."""
    activation = left.layers[0].activation
    if activation.name not in ("exp", "cos"):
        way_out = "Here only exp and cos networks multiply. Use those, or a sum."
        raise Refusal(f"{_why_no_product(activation)} {way_out}", "operation")
    (v, p, a, c), (w, q, u, e) = _parts(left), _parts(right)
    signs = (1,) if activation.name == "exp" else (1, -1)
    _check_size(len(signs) * len(a) * len(u) + len(a) * bool(e) + len(u) * bool(c), left.dimension)
    groups: list[tuple[Array, Array, Array]] = [
        (
            (v[:, None] + sign * w).reshape(-1, left.dimension),
            np.add.outer(p, sign * q).ravel(),
            np.outer(a, u).ravel() / len(signs),
        )
        for sign in signs
    ]
    groups += [(v, p, e * a)] * bool(e) + [(w, q, c * u)] * bool(c)
    weights, biases, outer = (np.concatenate(column) for column in zip(*groups, strict=True))
    return Network.shallow(activation, weights, biases, outer, c * e)


def _merged(network: Network) -> Network:
    (w, b, a, c), activation = _parts(network), network.layers[0].activation
    nodes, index = np.unique(np.column_stack([w, b]), axis=0, return_inverse=True)
    return Network.shallow(activation, nodes[:, :-1], nodes[:, -1], sums_by(index.ravel(), a), c)
