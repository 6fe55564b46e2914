"""Errors, proofs and floors."""
