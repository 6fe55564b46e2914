"""Solving (J Jᵀ + D) s = g for several diagonals D, as Levenberg–Marquardt must."""

from collections.abc import Callable, Iterable

import numpy as np
from scipy.linalg import lapack

from approxlab.arrays import Array

# Empirical: LAPACK factors a matrix with few columns fastest in blocks of this size.
QR_BLOCK = 16
# Empirical: the diagonal is raised by this many roundings, so that the matrix stays definite.
ROUNDINGS = 4
# Derived: adding this to the diagonal keeps a row of zeros from making the matrix singular.
LEAST_DIAGONAL = 1e-200


class NormalEquations:
    """`parts` make up J from left to right. Each has one row for each unknown, and one column for each of its points.

    Cholesky's method on J Jᵀ loses half of the digits. With `precise`, the same triangle comes from a QR factorisation
    of J (the seminormal equations), which keeps them and takes three times as long.
    """

    def __init__(self, parts: Iterable[Array], precise: bool) -> None:
        first, rest = next(parts := iter(parts)), parts
        self.precise, self.block = precise, min(QR_BLOCK, len(first))
        if precise:
            self.matrix, upper = (
                np.zeros((len(first), len(first))),
                lapack.dgeqrt(min(self.block, first.shape[1]), first.T)[0],
            )
            self.matrix[: len(upper)] = np.triu(upper[: len(first)])
            for rows in rest:
                self.matrix = lapack.dtpqrt(0, self.block, self.matrix, rows.T)[0]
        else:
            self.matrix = sum((rows @ rows.T for rows in rest), (first @ first.T).astype(float, copy=False))
            self.diagonal = self.matrix.diagonal() * (1 + ROUNDINGS * float(np.finfo(first.dtype).eps))

    def triangle(self, diagonal: Array) -> Array | None:
        """A matrix whose lower triangle L has L Lᵀ = J Jᵀ + D. None if rounding leaves that indefinite."""
        diagonal = diagonal + LEAST_DIAGONAL
        if self.precise:
            upper = lapack.dtpqrt(len(diagonal), self.block, self.matrix, np.diag(np.sqrt(diagonal)))[0]
            return np.asfortranarray(upper.T)
        np.fill_diagonal(self.matrix, self.diagonal + diagonal)
        lower, failed = lapack.dpotrf(self.matrix.T, lower=1, clean=0)
        return None if failed else lower

    def solver(self, diagonal: Array) -> Callable[[Array], Array] | None:
        """A function from g to s. None if rounding leaves the matrix indefinite."""
        lower = self.triangle(diagonal)
        return None if lower is None else lambda gradient: lapack.dpotrs(lower, gradient, lower=1)[0]
