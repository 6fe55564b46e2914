"""Sums and products of networks, exactly: the closure that the Stone–Weierstrass theorem asks for.

Every network here has one hidden layer.
"""

import numpy as np

from approxlab.arrays import Array, sums_by
from approxlab.limits import LIMITS
from approxlab.model.activations import Activation
from approxlab.model.network import Network
from approxlab.refusal import Refusal

# A result may have this many nodes × inputs, which keeps its JSON to some tens of megabytes.
MOST_WEIGHTS = 1_000_000


def _require_alike(left: Network, right: Network) -> None:
    """Refuse two networks whose nodes could not share one hidden layer."""
    if left.dimension != right.dimension:
        raise Refusal(f"The networks have {left.dimension} and {right.dimension} inputs. Make them agree.", "right")
    if left.layers[0].activation.formula.tree != right.layers[0].activation.formula.tree:
        raise Refusal("One hidden layer has one activation. Give both networks the same.", "right")


def _parts(network: Network) -> tuple[Array, Array, Array, float]:
    """w, b, a and c of f(x) = c + Σ a_j σ(w_j·x + b_j)."""
    hidden, output = network.layers
    return hidden.weights, hidden.biases, output.weights[0], float(output.biases[0])


def scaled(network: Network, factor: float) -> Network:
    """The network whose values are `factor` times this one's."""
    w, b, a, c = _parts(network)
    return Network.shallow(network.layers[0].activation, w, b, factor * a, factor * c)


def _check_size(width: int, dimension: int) -> None:
    if width > (most := min(LIMITS.network_nodes, MOST_WEIGHTS // dimension)):
        raise Refusal(
            f"The result would have {width:,} nodes, and the limit is {most:,}. Use narrower networks.",
            kind="too_large",
        )


def sum_of(left: Network, right: Network) -> Network:
    """Stack the nodes: width m + n."""
    _require_alike(left, right)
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


def product_of(left: Network, right: Network) -> Network:
    """exp(y)·exp(z) = exp(y + z), for width mn; and 2·cos y·cos z = cos(y + z) + cos(y − z), for 2mn.
    An output bias that is not 0 multiplies the other network's nodes, which adds them once more."""
    _require_alike(left, right)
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


def merged(network: Network) -> Network:
    """The same function, with one node in place of all those that have the same weights and bias."""
    (w, b, a, c), activation = _parts(network), network.layers[0].activation
    nodes, index = np.unique(np.column_stack([w, b]), axis=0, return_inverse=True)
    return Network.shallow(activation, nodes[:, :-1], nodes[:, -1], sums_by(index.ravel(), a), c)
