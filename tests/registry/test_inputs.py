"""What a client may say of the results that it has read."""

import pytest

from registry.operations.catalogue import operation_named
from registry_common.errors import Refusal


def tracing(origins=("imported",), digest="a" * 64):
    evidence = [{"file": "scores.csv", "value": "0.924", "origin": origin} for origin in origins]
    return {"traces": [{"number_id": "n-1", "status": "traced", "evidence": evidence}], "used": {"scores.csv": digest}}


def test_a_tracing_of_result_files_is_taken():
    [trace] = operation_named("gate_check").parse({"tracing": tracing()}).tracing.traces
    assert trace.evidence[0].file == "scores.csv"


@pytest.mark.parametrize(
    ("sent", "why"),
    [
        (tracing(origins=["run"]), "from result files"),
        (tracing(origins=["imported", "manuscript"]), "from result files"),
        (tracing(origins=[]), "needs evidence"),
        (tracing(digest="our unpublished result"), "SHA-256"),
    ],
)
def test_a_tracing_that_rests_on_anything_else_is_refused(sent, why):
    with pytest.raises(Refusal, match=why):
        operation_named("gate_check").parse({"tracing": sent})
