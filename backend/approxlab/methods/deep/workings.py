"""What `deep` keeps for its pictures."""

from dataclasses import dataclass

from approxlab.methods.deep.comparison import ShallowRival
from approxlab.methods.deep.squares import SumOfSquares


@dataclass(frozen=True, eq=False)
class Workings:
    form: SumOfSquares | None  # None for the sawtooth.
    rival: ShallowRival
