"""Plumbing that any layer may use: checking input, and sharing the machine between computations."""
