"""Fits by a polynomial, which is all that a polynomial activation can make."""
