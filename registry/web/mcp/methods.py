"""What an MCP client can ask for: the catalogue's tools, and the skills as prompts."""

from collections.abc import Callable

from ledger.services.actors import Actor
from registry.dsh.skills import skills
from registry.jobs.queue import job_start, job_wait
from registry.models import Job
from registry.operations.base import Operation
from registry.operations.catalogue import operation_named, tools
from registry.operations.jobs import JobState
from registry.web.api import as_refusal
from registry_common.errors import Missing
from retrieval.records import Json

WAIT_SECONDS = 45  # clients commonly give a call 60

INSTRUCTIONS = (
    "A registry of research evidence. Search for papers, take them in with paper_ingest, rest each claim on a "
    "quotation or a run with claim_add and claim_check, then call manuscript_check and gate_check until the gate "
    "passes. INCONCLUSIVE means that a source could not settle it, never that the work does not exist. Only a person "
    "can judge, waive or sign: hand them the link. This server cannot read, write or run anything on the user's "
    "machine. There, `research-registry gate PATH` hands in a manuscript, `research-registry run -- COMMAND` records "
    "a run, `research-registry upload PAPER_ID FILE` pins a PDF and `research-registry export` writes the evidence."
)


def list_tools(actor: Actor, params: Json) -> Json:
    return {"tools": [_described(tool, operation_named(tool["name"])) for tool in tools()]}


def _described(tool: Json, operation: Operation) -> Json:
    # The ledger only grows, so no tool destroys anything.
    hints = {"readOnlyHint": not operation.writes, "destructiveHint": False, "openWorldHint": operation.queued}
    return {
        "name": tool["name"],
        "description": tool["description"],
        "inputSchema": tool["parameters"],
        "annotations": hints,
    }


def call_tool(actor: Actor, params: Json) -> Json:
    """An unknown tool is the client's error. Any other failure is a result, so that the model reads it."""
    operation = operation_named(str(params.get("name")))
    if not operation.listed:
        raise Missing("unknown_tool", f"There is no tool {operation.name!r}.")
    try:
        job = job_wait(job_start(actor, operation, operation.parse(params.get("arguments") or {})), WAIT_SECONDS)
        text = JobState.of(job).as_text()
    except Exception as problem:
        refusal = as_refusal(problem)
        return _result(f"{refusal.code}: {refusal}", {"error": refusal.as_json()}, failed=True)
    if job.status in Job.OPEN:
        return _result(text, {"job_id": job.pk})
    return _result(text, job.result or {"error": job.error}, failed=job.status != Job.Status.DONE)


def _result(text: str, whole: Json, failed: bool = False) -> Json:
    return {"content": [{"type": "text", "text": text}], "structuredContent": whole, "isError": failed}


def list_prompts(actor: Actor, params: Json) -> Json:
    return {"prompts": [{"name": skill.name, "description": skill.description} for skill in skills()]}


def get_prompt(actor: Actor, params: Json) -> Json:
    for skill in skills():
        if skill.name == params.get("name"):
            message = {"role": "user", "content": {"type": "text", "text": skill.content}}
            return {"description": skill.description, "messages": [message]}
    raise Missing("unknown_prompt", f"There is no prompt {params.get('name')!r}.")


METHODS: dict[str, Callable[[Actor, Json], Json]] = {
    "tools/list": list_tools,
    "tools/call": call_tool,
    "prompts/list": list_prompts,
    "prompts/get": get_prompt,
}
