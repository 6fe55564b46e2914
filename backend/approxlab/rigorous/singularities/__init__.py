"""Where a formula is not analytic, or float64 cannot follow it, and what stands in for float64 there.

`isolation.py` finds the places, `singularity.py` examines each in Arb, and `repair.py` puts the pieces together.
Targets and typed activations both use the result, which is a `Repaired` function.
"""
