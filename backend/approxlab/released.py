"""This module is empty, and only the list of layers in `pyproject.toml` names it."""
