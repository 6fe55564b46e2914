"""How computations share the machine."""
