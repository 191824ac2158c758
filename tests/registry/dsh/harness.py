"""The real DeepSeek Harness, offline, with a model on loopback that follows a script."""

import json
import os
import subprocess
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# These would reach outside, or ask the model for more than the conversation.
QUIET = ["session-log-deepseek", "plugin-package-inventory-deepseek", "session-title-llm", "tool-web"]


@dataclass
class Seen:
    """A tool's result, as the model is shown it."""

    text: str
    failed: bool


class Model(ThreadingHTTPServer):
    """`script` is a generator that yields `(tool, arguments)` and is sent each `Seen`."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), Messages)
        self.script, self.requests, self.failure, self.finished = script, [], None, False

    def next_call(self, request):
        self.requests.append(request)
        try:
            return self.script.send(_last_result(request) if len(self.requests) > 1 else None)
        except StopIteration:
            self.finished = True
        except BaseException as failure:  # an assertion in the script, raised again on the test's thread
            self.failure = failure

    @property
    def tools(self):
        return {tool["name"]: tool for tool in self.requests[0]["tools"]}

    @property
    def first_prompt(self):
        return json.dumps([self.requests[0].get("system"), self.requests[0]["messages"]], ensure_ascii=False)


def _last_result(request):
    blocks = [block for message in request["messages"] for block in message["content"] if isinstance(block, dict)]
    result = [block for block in blocks if block["type"] == "tool_result"][-1]
    content = result["content"]
    text = content if isinstance(content, str) else "".join(part["text"] for part in content)
    return Seen(text, bool(result.get("is_error")))


class Messages(BaseHTTPRequestHandler):
    """Anthropic's Messages protocol, streamed."""

    def do_POST(self):
        call = self.server.next_call(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        number = len(self.server.requests)
        if call:
            block = {"type": "tool_use", "id": f"call_{number}", "name": call[0], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
        usage = {"input_tokens": 1, "output_tokens": 1}
        events = {
            "message_start": {"message": {"id": f"m{number}", "role": "assistant", "content": [], "usage": usage}},
            "content_block_start": {"index": 0, "content_block": block},
            "content_block_delta": {"index": 0, "delta": delta},
            "content_block_stop": {"index": 0},
            "message_delta": {"delta": {"stop_reason": "tool_use" if call else "end_turn"}, "usage": usage},
            "message_stop": {},
        }
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for name, data in events.items():
            self.wfile.write(f"event: {name}\ndata: {json.dumps({'type': name, **data})}\n\n".encode())

    def log_message(self, *arguments):
        pass


class Harness:
    def __init__(self, folder, cwd):
        self.command, self.folder, self.cwd = Path(os.environ["REGISTRY_TEST_DSH"]), folder, cwd
        self.patches = [{"id": name, "disabled": True} for name in QUIET]
        (folder / "tmp").mkdir(parents=True)
        self.env = {
            "PATH": f"{os.environ['PATH']}{os.pathsep}{self.command.parent}",
            "HOME": str(folder),
            "TMPDIR": str(folder / "tmp"),
            "DSH_HOME": str(folder / "account"),
            "DSH_TELEMETRY_DISABLED": "1",
            "DEEPSEEK_API_KEY": "stand-in",
            "npm_config_update_notifier": "false",
        }

    def add_plugin(self, bundle):
        command = [self.command, "plugin", "--profile", "headless", "add", bundle, "--offline"]
        done = subprocess.run(command, env=self.env, cwd=self.folder, capture_output=True, text=True, timeout=120)
        assert done.returncode == 0, done.stdout + done.stderr

    def configure(self, **config):
        if recorder := os.environ.get("REGISTRY_TEST_RECORDER"):  # see .ci/run
            config.setdefault("recorder", recorder)
        patch = self.folder / "account/profiles/headless/cordis.patch.yml"
        patch.write_text(json.dumps([{"id": "research-registry", "config": config}]))

    def converse(self, script=None, meanwhile=None):
        """Runs one conversation, and gives its `Model`. `meanwhile` is given DSH's process while it runs."""
        (self.folder / "patch.yml").write_text(json.dumps(self.patches))
        command = [self.command, "--profile", "headless", "--patch", self.folder / "patch.yml", "--json", "Go on."]
        with Model(script or (call for call in ())) as model:
            threading.Thread(target=model.serve_forever, args=(0.01,), daemon=True).start()
            address = f"http://127.0.0.1:{model.server_port}"
            env = self.env | {"DEEPSEEK_BASE_URL": address, "DEEPSEEK_SEARCH_BASE_URL": address}
            pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            with subprocess.Popen(command, env=env, cwd=self.cwd, text=True, **pipes) as process:
                try:
                    if meanwhile:
                        meanwhile(process)
                    output = process.communicate(timeout=300)[0]
                finally:
                    process.kill()
                    model.shutdown()
        if model.failure:
            raise model.failure
        assert meanwhile or (process.returncode == 0 and model.finished), output
        return model
