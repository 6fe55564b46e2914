"""What the checker makes of a reply's proof."""

from collections.abc import Iterator
from unittest.mock import patch

import approxlab
from approxlab import checker
from approxlab.contract.requests import ExportRequest
from approxlab.export import export
from approxlab.operations.checking import check
from benchmarks.audit.judge import Finding
from benchmarks.audit.networks import Json

# The audit has thousands of cases, so it gives the checker only about ten seconds for each.
MOST_WORK = 5_000_000


def checked(request: Json, reply: Json) -> Iterator[Finding]:
    """A refutation is a false number, and so is a floor that its own points do not show."""
    if reply["proven_sup"] is None:
        return
    fields = {"format": "certificate", "network": reply["network"], "target": request["target"]}
    try:
        certificate = export(ExportRequest.model_validate(fields)).content
    except approxlab.Refusal as refusal:
        yield Finding("beyond the checker", refusal.message, false=refusal.kind != "uncheckable")
        return
    with patch.object(checker, "MOST_WORK", MOST_WORK):
        found = check(certificate)
    is_fault = found.result == "refuted" or not (found.result == "proven" or found.message.startswith("Near"))
    yield Finding(f"checker: {found.result}", found.message, false=is_fault)
