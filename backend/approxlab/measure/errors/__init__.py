"""Measured errors: the size of f − g at well-chosen points. The true worst error is at least what is measured."""

from approxlab.measure.errors.curve import Survey, survey
from approxlab.measure.errors.sizes import Errors
from approxlab.measure.rounding import largest_rounding, rounding_level

__all__ = ["Errors", "Survey", "largest_rounding", "rounding_level", "survey"]
