"""Import paths that were released, and where each leads now. Nothing inside approxlab uses them.

To move a public name, add its old path here. `backend/tests/test_released.py` lists every one that must work.
"""

import sys
from importlib import import_module

# An old module that is now another one, whole.
MOVED_MODULES = {
    "activations": "model.activations",
    "algebra": "operations.combine",
    "catalog": "operations.catalog",
    "evaluation": "operations.evaluation",
    "experiment": "operations.experiment",
    "measure.proof": "measure.proofs.branch_and_bound",
    "threads": "runtime.threads",
    "training": "operations.training",
}
# A name that has left a module which still exists.
MOVED_NAMES = {
    "measure.errors.survey": "measure.errors.curve.survey",
    "measure.floors.floor_of": "measure.floors.single_layer.floor_of",
    "methods.best.best_network": "methods.best.construction.best_network",
    "methods.best.smooth._chain": "methods.best.smooth._continuation",
}


def keep_old_paths() -> None:
    for old, new in MOVED_MODULES.items():
        module = sys.modules[f"approxlab.{old}"] = import_module(f"approxlab.{new}")
        _bind(old, module)
    for old, new in MOVED_NAMES.items():
        home, _, name = f"approxlab.{new}".rpartition(".")
        _bind(old, getattr(import_module(home), name))


def _bind(path: str, value: object) -> None:
    home, _, name = f"approxlab.{path}".rpartition(".")
    setattr(import_module(home), name, value)
