"""What an illustration is, and the pieces that several share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from approxlab.methods.method import Fit, Task
from approxlab.model.network import Network
from approxlab.present.charts import Chart, Role, Style, Trace, trace
from approxlab.present.plot import grid_for
from approxlab.targets.curve import Curve


@dataclass(frozen=True)
class Illustration:
    title: str
    draw: Callable[[Task[Any], Fit, float], Chart]
    sweep: str | None = None
    applies: Callable[[Task[Any]], bool] = lambda _: True


def on_a_curve(task: Task[Any]) -> bool:
    return isinstance(task.target, Curve)


def target_trace(curve: Curve, name: str = "Target g") -> Trace:
    x = curve.outline(curve.tolerance_for(600))
    return trace(name, "target", x, curve(x))


def network_trace(name: str, role: Role, network: Network, lo: float, hi: float, style: Style = "line") -> Trace:
    x = grid_for(network, lo, hi, 2 if network.layers[0].activation.straight else 300, 600)
    return trace(name, role, x, network(x), style)
