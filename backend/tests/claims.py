"""Checking what a lesson claims against the replies that its steps get."""

from approxlab.lessons.conditions import at, holds
from approxlab.lessons.facts import facts

__all__ = ["at", "facts", "holds"]
