"""Numerical solvers. They work on plain arrays, and know nothing of targets, requests or methods."""
