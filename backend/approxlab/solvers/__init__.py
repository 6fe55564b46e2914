"""Numerical solvers. They work on plain arrays, and know nothing of targets, requests or methods.

The input is called u and lies in [0, 1], and the values y span about 1: `methods/scaling.py` arranges that. So an
error or a tolerance here is a share of the target's range. A norm is "sup" (the greatest error) or "l2" (the root
mean square).
"""
