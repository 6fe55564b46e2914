"""approxlab as a Python library: arrays and functions go in, and results that show themselves come out."""
