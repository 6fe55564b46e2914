"""A formula as typed, in Arb's ball arithmetic: for wherever float64 cancels, overflows or divides 0 by 0.

A tree becomes a program in the few primitives of `program.py`. Each of three algebras can run it: `points.py` for
values, `taylor.py` for polynomials with a remainder, and `germs.py` for limits.
"""
