"""Where a formula is not smooth, not bounded or not defined. Targets and typed activations both need to know."""
