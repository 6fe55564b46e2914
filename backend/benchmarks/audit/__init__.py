"""An audit of every number in a reply, against mpmath on the formula as typed.

Only `trial.py` touches approxlab, and only through `approximate` and the reply's JSON.
"""
