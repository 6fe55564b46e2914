"""Imported once by the process from which computing processes are forked, so that each begins warm."""

import gc

from approxlab.contract.requests import ApproximateRequest
from approxlab.operations import experiment
from approxlab.runtime.threads import one_thread

# The first fit imports and tabulates what all later ones share.
with one_thread():
    experiment.run(ApproximateRequest.model_validate({"target": "sin(x)", "width": 8}))
gc.freeze()  # A collection would copy the shared memory into each fork, and slow this process's exit.
