"""Rigorous upper bounds on the worst error."""
