"""What an MCP client can read: the catalogue of tools, and the skills as prompts."""

from collections.abc import Callable

from registry.dsh.skills import skills
from registry.operations.base import Operation
from registry.operations.catalogue import operation_named, tools
from registry_common.errors import Missing
from retrieval.records import Json

INSTRUCTIONS = (
    "A registry of research evidence. Start with manuscript_audit, which checks a manuscript's references, citations "
    "and numbers. Mend what it finds, then call gate_check until the gate passes. To put a statement on record, take "
    "its paper in with paper_ingest and use claim_add. INCONCLUSIVE means that a source could not settle it, never "
    "that the work does not exist. Only a person can judge, waive or sign: hand them the link. This server cannot "
    "read, write or run anything on the user's machine. There, `research-registry audit PATH` and `gate PATH` also "
    "find the manuscript's results, `research-registry run -- COMMAND` records a run, `research-registry upload "
    "PAPER_ID FILE` pins a PDF and `research-registry export` writes the evidence."
)


def list_tools(params: Json) -> Json:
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


def list_prompts(params: Json) -> Json:
    return {"prompts": [{"name": skill.name, "description": skill.description} for skill in skills()]}


def get_prompt(params: Json) -> Json:
    for skill in skills():
        if skill.name == params.get("name"):
            message = {"role": "user", "content": {"type": "text", "text": skill.content}}
            return {"description": skill.description, "messages": [message]}
    raise Missing("unknown_prompt", f"There is no prompt {params.get('name')!r}.")


METHODS: dict[str, Callable[[Json], Json]] = {
    "tools/list": list_tools,
    "prompts/list": list_prompts,
    "prompts/get": get_prompt,
}
