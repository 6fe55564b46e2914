"""A broken line, with the node that makes each of its corners."""

from dataclasses import dataclass

from approxlab.arrays import Indices
from approxlab.solvers.linear.broken_line import BrokenLine

# A corner that the first layer makes has this in place of a second-layer node's number.
FIRST_LAYER = -1
# So many nodes of the second layer are always on.
CARRIERS = 1


@dataclass(frozen=True)
class Split:
    """The second-layer nodes for each kind of corner. They are numbered from 0, the convex ones first."""

    convex: int
    concave: int

    @property
    def nodes(self) -> int:
        """In the whole second layer."""
        return self.convex + self.concave + CARRIERS


@dataclass(frozen=True, eq=False)
class Layout:
    line: BrokenLine
    makers: Indices  # For each corner: a second-layer node's number, or FIRST_LAYER.
    split: Split
    needed: float  # In proportion to the line's pieces, for `least_tolerance`. Each solver says what it counts.
