"""Running the checker beside the prover."""

from typing import Literal

from pydantic import BaseModel, Field

from approxlab import checker
from approxlab.rigorous.exact.precision import precision


class Check(BaseModel):
    """What the checker found. `undecided` says nothing of the claim, and a damaged certificate gets it too."""

    result: Literal["proven", "refuted", "undecided"]
    message: str = Field(description="With the point that refutes the claim, or the place and cause of a doubt.")

    def __repr__(self) -> str:
        return f"{self.result.capitalize()}. {self.message}"

    __str__ = __repr__


def check(certificate: bytes) -> Check:
    with precision(checker.BITS):  # Arb has one precision for all threads, and this takes the lock on it.
        return Check(**checker.check(certificate)._asdict())
