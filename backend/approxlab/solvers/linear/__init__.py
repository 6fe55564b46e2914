"""Piecewise-linear fits, which ReLU networks make."""
