"""Fitting rows of data, whose inputs and values are standardised: how strongly to penalise the weights."""
