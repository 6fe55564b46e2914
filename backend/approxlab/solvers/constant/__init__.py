"""Piecewise-constant fits, which step networks make."""
