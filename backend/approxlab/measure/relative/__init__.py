"""The relative error, sup |f − g|/|g|, in one variable.

zeros.py refuses a target that has none. errors.py measures it, and proofs/relative.py bounds it from above.
"""
