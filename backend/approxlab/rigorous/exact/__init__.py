"""A formula as typed, in Arb's ball arithmetic: for wherever float64 cancels, overflows or divides 0 by 0.

`program.py` rewrites the tree in a few primitives. Each of three algebras can run that program: `points.py` for
values, `taylor.py` for polynomials with a remainder, and `germs.py` for limits.
"""
