"""Interval and Taylor arithmetic in float64, on many boxes at once."""
