"""Broken lines with a prescribed shape, or with the least relative error.

The solvers know only rising and convex lines. `Shape.reflection` turns the other shapes into those.
"""
