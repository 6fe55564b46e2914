"""Numbers that keep float64 arithmetic finite. None of them steers a search."""

TINY = 1e-300  # Derived: near the least normal float. It stands in for a divisor of 0.
HUGE = 1e100  # Derived: sums of squares of this are still finite. A node that exceeds it counts as overflowed.
ROUNDING = 1e-14  # Derived: about 50 roundings of a value near 1. An error below this counts as none.
RANK_CUTOFF = 1e-15  # Derived: a few roundings. A singular value below this share of the greatest is noise.
