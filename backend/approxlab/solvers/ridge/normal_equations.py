"""Solving (J Jᵀ + D) s = g for several diagonals D, as Levenberg–Marquardt must."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import lapack

from approxlab.arrays import Array

QR_BLOCK = 16  # Empirical: LAPACK's block size, for matrices with few columns.
ROUNDINGS = 4  # Empirical: the diagonal is raised by this many roundings, so that the matrix stays definite.
LEAST_DIAGONAL = 1e-200  # Derived: it keeps a row of zeros from making the matrix singular.


class NormalEquations:
    """`rows` is J, with one row for each unknown and at least as many columns.

    Cholesky's method on J Jᵀ loses half of the digits. With `precise`, the same triangle comes from a QR factorisation
    of J (the seminormal equations), which keeps them and takes three times as long.
    """

    def __init__(self, rows: Array, precise: bool) -> None:
        self.precise, self.block = precise, min(QR_BLOCK, len(rows))
        if precise:
            self.matrix = np.triu(lapack.dgeqrt(self.block, rows.T)[0][: len(rows)])
        else:
            self.matrix = (rows @ rows.T).astype(float, copy=False)
            self.diagonal = self.matrix.diagonal() * (1 + ROUNDINGS * float(np.finfo(rows.dtype).eps))

    def solver(self, diagonal: Array) -> Callable[[Array], Array] | None:
        """A function from g to s. None if rounding leaves the matrix indefinite."""
        diagonal = diagonal + LEAST_DIAGONAL
        if self.precise:
            lower = lapack.dtpqrt(len(diagonal), self.block, self.matrix, np.diag(np.sqrt(diagonal)))[0]
            lower = np.asfortranarray(lower.T)
        else:
            np.fill_diagonal(self.matrix, self.diagonal + diagonal)
            lower, failed = lapack.dpotrf(self.matrix.T, lower=1, clean=0)
            if failed:
                return None
        return lambda gradient: lapack.dpotrs(lower, gradient, lower=1)[0]
