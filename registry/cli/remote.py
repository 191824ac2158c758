"""The command as a client of a team's server."""

import json
import time
import uuid
from contextlib import suppress
from typing import Any
from urllib.parse import quote

import httpx

from registry_common.errors import Refusal, Unavailable
from registry_common.progress import Progress, unwatched
from retrieval.records import Json

RETRY_PAUSES = (0.2, 1.0, 3.0)  # seconds


class RemoteClient:
    def __init__(self, url: str, token: str, project: str, *, patient: bool = True) -> None:
        """A client that is not patient tries once, briefly, for callers who must not be held up."""
        token = token.strip()
        if not (token and token.isascii() and token.isprintable()):
            hint = "Set it to what `research-registry token create` printed on the server."
            raise Refusal("token_missing", "REGISTRY_URL is set, and REGISTRY_TOKEN holds no token.", hint)
        if not url.startswith(("http://", "https://")):
            raise Refusal("invalid_url", "REGISTRY_URL must begin with http:// or https://.")
        self.project, self.pauses = project, RETRY_PAUSES if patient else ()
        self.prefix = f"projects/{quote(project, safe='')}"
        self.http = httpx.Client(
            base_url=f"{url.rstrip('/')}/api/v1/",
            headers={"Authorization": f"Bearer {token}", "Prefer": "wait=1"},
            timeout=httpx.Timeout(120, connect=5) if patient else 1,
            verify=url.startswith("https://"),  # loading the authorities takes longer than most calls
        )

    def tools(self) -> list[Json]:
        return list(self._send("GET", "tools").json()["tools"])

    def call(self, tool: str, arguments: object, progress: Progress = unwatched) -> Json:
        # The key makes a retry safe even when the first try was carried out and only its reply was lost.
        headers = {"Idempotency-Key": str(uuid.uuid4()), "Content-Type": "application/json"}
        path = f"{self.prefix}/tools/{quote(tool, safe='')}"
        reply = self._send("POST", path, content=json.dumps(arguments), headers=headers)
        return self._follow(reply.json()["job_id"], progress) if reply.status_code == 202 else dict(reply.json())

    def _follow(self, job_id: str, progress: Progress) -> Json:
        path = f"{self.prefix}/jobs/{job_id}"
        try:
            while (job := self._send("GET", path).json())["status"] in ("queued", "running"):
                so_far = job["progress"] or {"done": 0, "total": 0, "note": job["status"]}
                progress(so_far["done"], so_far["total"], so_far["note"])
        except KeyboardInterrupt:
            with suppress(httpx.HTTPError):
                self.http.delete(path, timeout=2)
            raise
        if job["status"] == "done":
            return dict(job["result"])
        raise _refusal(job["error"], job["error_status"])

    def _send(self, method: str, path: str, **options: Any) -> httpx.Response:
        for pause in (*self.pauses, None):
            try:
                reply = self.http.request(method, path, **options)
                body = reply.json()
            except (httpx.HTTPError, httpx.InvalidURL, ValueError) as problem:
                why = "its reply is not the registry's" if isinstance(problem, ValueError) else type(problem).__name__
                message = f"The server at {self.http.base_url.netloc.decode()} cannot be reached: {why}."
                refusal: Refusal = Unavailable("server_unreachable", message, "Check REGISTRY_URL, and that it is up.")
            else:
                if reply.is_success:
                    return reply
                refusal = _refusal(body.get("error") if isinstance(body, dict) else None, reply.status_code)
            if pause is None or refusal.code not in ("server_unreachable", "database_unavailable"):
                break
            time.sleep(pause)
        raise refusal


def _refusal(error: object, status: int) -> Refusal:
    stated = error if isinstance(error, dict) else {}
    kind = Unavailable if status >= 500 else Refusal
    return kind(stated.get("code", "http_error"), stated.get("message", f"HTTP {status}."), stated.get("hint", ""))
