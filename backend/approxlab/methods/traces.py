"""The lines that several methods' pictures share."""

from approxlab.model.network import Network
from approxlab.present.charts import Role, Style, Trace, trace
from approxlab.present.plot import grid_for
from approxlab.targets.curve import Curve

POINTS = 600  # Empirical: about one for each pixel across a chart.


def target_trace(curve: Curve, name: str = "Target g") -> Trace:
    x = curve.outline(curve.tolerance_for(POINTS))
    return trace(name, "target", x, curve(x))


def network_trace(name: str, role: Role, network: Network, lo: float, hi: float, style: Style = "line") -> Trace:
    """A network of one variable on [lo, hi]. One with straight pieces needs no points between its corners."""
    x = grid_for(network, lo, hi, 2 if network.layers[0].activation.straight else POINTS // 2, POINTS)
    return trace(name, role, x, network(x), style)
