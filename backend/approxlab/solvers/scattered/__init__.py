"""Fits to scattered, noisy observations of several variables. Both the inputs and the values are standardised."""
