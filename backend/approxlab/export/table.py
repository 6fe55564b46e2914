"""A network of ReLUs on one input as what it is: a table of straight pieces."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from approxlab.arrays import Array
from approxlab.export.context import Context
from approxlab.model.activations import IDENTITY
from approxlab.model.breakpoints import exact_pieces
from approxlab.model.network import BLOCK, Network
from approxlab.refusal import Refusal
from approxlab.targets.variables import FixedVariables

# Empirical. Each layer can double the pieces, so a deep network may have more than any file could hold.
MOST_PIECES, MOST_WORK = 200_000, 200_000_000  # The work is pieces × nodes.


@dataclass(frozen=True, eq=False)
class Table:
    x: Array  # Strictly increasing.
    y: Array
    slopes: Array  # Before the first x, between each two, and after the last.


def is_piecewise_linear(network: Network) -> bool:
    activations = [layer.activation for layer in network.layers if layer.activation != IDENTITY]
    return network.dimension == 1 and all(each.straight and each.continuous for each in activations)


def table_of(network: Network, lo: float, hi: float, everywhere: bool) -> Table | None:
    """With rows at lo, at hi, and at the corners between them or else `everywhere`. None if it is too long."""
    with np.errstate(all="ignore"):  # A level node has no corner, and a table that overflows is not returned.
        try:
            table = (_exact if network.nodes and network.nodes.activation.straight else _in_depth)(
                network, lo, hi, everywhere
            )
        except OverflowError:
            return None
    return table if table and np.isfinite(np.concatenate([table.x, table.y, table.slopes])).all() else None


def _exact(network: Network, lo: float, hi: float, everywhere: bool) -> Table:
    """One hidden layer. Each entry is its exact value, rounded once, so a rising network gives a rising table."""
    assert network.nodes
    corners = network.nodes.places(np.zeros(1)) if everywhere else np.empty(0)
    reach = 2 * float(np.abs(np.append(corners, [lo, hi])).max()) + 1
    parts = [exact_pieces(network.nodes, *ends) for ends in pairwise([-reach, lo, hi, reach]) if ends[0] < ends[1]]
    x, y = (np.array([float(each) for part in parts for each in part[column][1:]])[:-1] for column in (0, 1))
    slopes = np.array([float(each) for part in parts for each in part[2]])
    kept = np.flatnonzero((np.diff(x, append=np.inf) > 0) & (everywhere | ((x >= lo) & (x <= hi))))
    return Table(x[kept], y[kept], slopes[np.append(np.searchsorted(x, x[kept[0]]), kept + 1)])


def _in_depth(network: Network, lo: float, hi: float, everywhere: bool) -> Table | None:
    """Between the corners so far, each node's input is a line, and has at most one zero."""
    x = np.unique([lo, hi])
    for depth, layer in enumerate(network.layers):
        if layer.activation != IDENTITY:
            found = [x]
            for left, middle, right in _blocks(network, x):
                z, slopes = _lines(network, depth, middle)
                zeros = middle[:, None] - z / slopes
                found.append(zeros[(zeros > left[:, None]) & (zeros < right[:, None])])
            x = np.unique(np.concatenate(found))
            x = x if everywhere else x[(x >= lo) & (x <= hi)]
        if len(x) > min(MOST_PIECES, MOST_WORK // (network.width + 1)):
            return None
    slopes = np.concatenate(
        [_lines(network, len(network.layers), middle)[1][:, 0] for _, middle, _ in _blocks(network, x)]
    )
    kept = np.flatnonzero((np.diff(slopes) != 0) | (x == lo) | (x == hi))
    return Table(x[kept], network.layer_by_layer(x[kept, None]), slopes[np.append(0, kept + 1)])


def _blocks(network: Network, x: Array) -> list[Array]:
    """A few pieces at a time, the two endless ones included: their left ends, a point inside, and their right ends."""
    inside = np.concatenate([x[:1] - abs(x[0]) - 1, (x[:-1] + x[1:]) / 2, x[-1:] + abs(x[-1]) + 1])
    pieces = np.array([np.append(-np.inf, x), inside, np.append(x, np.inf)])
    return np.array_split(pieces, min(len(inside), len(inside) * network.width // BLOCK + 1), axis=1)


def _lines(network: Network, depth: int, x: Array) -> tuple[Array, Array]:
    """The value and the slope of the inputs to the nodes of this layer. Past the last, those of the output."""
    values, slopes = x[:, None], np.ones((len(x), 1))
    for index, layer in enumerate(network.layers[: depth + 1]):
        values, slopes = values @ layer.matrix + layer.biases, slopes @ layer.matrix
        if index < depth:
            z, values = values, layer.activation(values)
            slopes = slopes * layer.activation.slope(z, values)
    return values, slopes


def as_breakpoints(network: Network, context: Context) -> str:
    """CSV. Straight lines through its rows are the network on the domain."""
    domain = context.domain
    if domain is not None:  # A variable that is fixed at one value is no column of the table.
        network = FixedVariables.of(domain.tolist()).narrowed(network)
        domain = domain[domain[:, 0] < domain[:, 1]]
    if not is_piecewise_linear(network):
        raise Refusal(
            "Only a network of ReLUs or leaky ReLUs with one input is a table of breakpoints. Use c or csv.", "format"
        )
    if domain is None:
        raise Refusal("A table of breakpoints needs its two ends. Give a domain, such as [[0, 1]].", "domain")
    if not (table := table_of(network, float(domain[0, 0]), float(domain[0, 1]), everywhere=False)):
        raise Refusal("On this domain the network has too many pieces for a table, or overflows. Use c.", "format")
    return "x,y\n" + "".join(f"{x!r},{y!r}\n" for x, y in zip(table.x.tolist(), table.y.tolist(), strict=True))
