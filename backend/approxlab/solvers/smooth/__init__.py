"""Fits in one variable by nodes that bend smoothly."""
