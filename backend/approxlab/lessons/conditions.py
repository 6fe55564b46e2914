"""Claims and goals: conditions on values that are named by paths, such as `errors.sup`."""

import operator
from collections.abc import Mapping
from typing import Any

from approxlab.lessons.format import Condition

# These relations hold only between numbers.
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def at(source: Any, path: str) -> Any:
    """The value at the path, or None if there is none."""
    for key in path.split("."):
        if isinstance(source, Mapping):
            source = source.get(key)
        elif isinstance(source, list | tuple) and key.isdecimal() and int(key) < len(source):
            source = source[int(key)]
        else:
            return None
    return source


def is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def paths_of(condition: Condition) -> list[str]:
    path, _, wanted = condition
    return [path, wanted[1:]] if isinstance(wanted, str) and wanted.startswith("@") else [path]


def holds(source: Mapping[str, Any], condition: Condition) -> bool:
    """No condition holds of a missing value."""
    _, relation, wanted = condition
    value, bound, *_ = *(at(source, path) for path in paths_of(condition)), wanted
    if value is None or bound is None:
        return False
    if relation in ORDERS:
        return is_number(value) and is_number(bound) and bool(ORDERS[relation](value, bound))
    return bool(value == bound) == (relation == "=")
