"""Imported once by the process from which computing processes are forked, so that each begins warm."""

import gc

import approxlab.__main__
import approxlab.web.app

# The first fit imports and tabulates what all later ones share.
approxlab.approximate("sin(x)", width=2)
gc.freeze()  # A collection would copy the shared memory into each fork, and slow this process's exit.
