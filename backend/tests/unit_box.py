"""Fresh points in the unit box, and the preset `wave` written independently."""

import numpy as np

BOX = np.random.default_rng(0).random((20_000, 100))


def wave(x):
    return np.cos(6 / np.sqrt(x.shape[1]) * (x - 0.5).sum(axis=1) + 0.7)
