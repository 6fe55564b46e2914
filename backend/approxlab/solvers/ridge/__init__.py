"""Fits in several variables, where each node σ(w·u + b) is a ridge function: it varies only along w."""
