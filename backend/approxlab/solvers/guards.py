"""Numbers that keep float64 arithmetic finite. None of them steers a search."""

# Derived: this is near the least normal float, and stands in for a divisor of 0.
TINY = 1e-300
# Derived: sums of squares of this are still finite. A node that exceeds it counts as overflowed.
HUGE = 1e100
# Derived: this is about 50 roundings of a value near 1. An error below it counts as none.
ROUNDING = 1e-14
# Derived: this is a few roundings. A singular value below this share of the greatest is noise.
RANK_CUTOFF = 1e-15
