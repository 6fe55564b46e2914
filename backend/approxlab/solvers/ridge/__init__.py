"""Fits in several variables, where each node is a ridge."""
