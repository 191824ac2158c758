"""A tool's outcome as MCP gives it. Some clients show the model only the text, and others only `structuredContent`."""

import json

from registry.models import Job
from registry.operations.jobs import JobState
from registry_common.errors import Refusal
from retrieval.records import Json

MOST_CHARACTERS = 12_000  # of structuredContent


def job_result(job: Job, *, whole: bool) -> Json:
    text = JobState.of(job).as_text()
    if job.status in Job.OPEN:
        return _result(text, {"job_id": job.pk, "status": job.status, "next": text})
    if job.result is None:
        return _result(text, {"error": job.error}, failed=True)
    return _result(text, job.result if whole else shortened(job.result, text))


def refusal_result(refusal: Refusal) -> Json:
    return _result(f"{refusal.code}: {refusal}", {"error": refusal.as_json()}, failed=True)


def _result(text: str, structured: Json, failed: bool = False) -> Json:
    return {"content": [{"type": "text", "text": text}], "structuredContent": structured, "isError": failed}


def shortened(result: Json, text: str) -> Json:
    """A long result gives up its longest fields for the text. They go whole, so that no part passes for all."""
    sizes = {name: _size(value) for name, value in result.items()}
    if sum(sizes.values()) <= MOST_CHARACTERS:
        return result
    room = max(MOST_CHARACTERS - _size(text), 1000)  # ids and statuses always stay
    omitted = []
    while sum(sizes.values()) > room:
        omitted.append(max(sizes, key=lambda name: sizes[name]))
        del sizes[omitted[-1]]
    return {name: result[name] for name in sizes} | {"text": text, "omitted": omitted}


def _size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))
