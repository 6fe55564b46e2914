"""Between floats and FLINT's exact fractions."""

from flint import fmpq


def exactly(number: float) -> fmpq:
    return fmpq(*float(number).as_integer_ratio())


def nearest_float(number: fmpq) -> float:
    """It raises `OverflowError` past the largest float."""
    return int(number.p) / int(number.q)
