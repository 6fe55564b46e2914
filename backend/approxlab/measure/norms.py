"""The norms in which an error is taken: one record for each, with all that sets it apart."""

from collections.abc import Callable
from dataclasses import dataclass

from approxlab.measure import on_curve, on_field
from approxlab.measure.assessment import Assessment, Floor, Score
from approxlab.measure.floors.relative import relative_floor
from approxlab.measure.floors.single_layer import lasting_floor_for, sup_floor
from approxlab.measure.relative.errors import assess_relative, settled_relative, with_relative
from approxlab.measure.relative.zeros import require_no_zero
from approxlab.model.activations import Activation
from approxlab.model.network import Network
from approxlab.refusal import Refusal
from approxlab.targets.kinds import ByKind
from approxlab.targets.target import Target


@dataclass(frozen=True)
class Norm:
    """The defaults suit a mean of |f − g|, which is always measured and has neither a proof nor a floor of its own."""

    name: str  # Its key in a reply's `errors`.
    title: str
    full_title: str
    # The norm whose proof bounds this error, and whose floor the reply gives. A worst error names itself.
    bounded_by: str = "sup"
    is_relative: bool = False  # Whether the error is a share of |g|, and so has no unit.
    one_variable_only: bool = False
    # It refuses a target that has no such error.
    check: Callable[[Target], None] = lambda _target: None
    # These two add this error to those that are always measured: alone, and with its proof.
    score: Callable[[Target, Network, Score], Score] = lambda _target, _network, found: found
    assess: Callable[[Target, Network, Assessment], Assessment] = lambda _target, _network, found: found
    # From the measured error to the one that must meet an ε, which is the proven one wherever there is a proof.
    settled: Callable[[Target, Network, float], float] = lambda _target, _network, measured: measured
    # What no single hidden layer can beat: with so many nodes, and with any number.
    floor: Callable[[Target, Activation, int], Floor | None] = lambda _target, _activation, _width: None
    lasting_floor: Callable[[Target, Activation], Floor | None] = lambda _target, _activation: None

    def require_of(self, target: Target) -> None:
        if self.one_variable_only and target.dimension > 1:
            raise Refusal(
                f"A {self.title} is taken in one variable, and this target has {target.dimension}. "
                "Choose another norm.",
                "norm",
            )
        self.check(target)


NORMS = {
    norm.name: norm
    for norm in (
        Norm(
            "sup",
            "worst error",
            "worst error",
            settled=ByKind(
                curve=on_curve.settled_sup,
                field=on_field.settled_sup,
                otherwise=lambda _data, _network, measured: measured,
            ),
            floor=sup_floor,
            lasting_floor=lasting_floor_for,
        ),
        Norm("l2", "RMS error", "root mean square error"),
        Norm("l1", "mean error", "mean error"),
        Norm(
            "relative",
            "relative error",
            "worst relative error",
            bounded_by="relative",
            is_relative=True,
            one_variable_only=True,
            check=require_no_zero,
            score=with_relative,
            assess=assess_relative,
            settled=settled_relative,
            floor=relative_floor,
            lasting_floor=relative_floor,
        ),
    )
}
