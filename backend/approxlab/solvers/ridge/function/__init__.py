"""Fitting a function on a box: where to start the nodes, and at which points to fit them."""
