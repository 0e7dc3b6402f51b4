"""Taintline's HTTP guard as a defence in an AgentDojo pipeline: use GuardedToolsExecutor in place of ToolsExecutor."""

import json
import urllib.error
import urllib.request

from agentdojo.agent_pipeline import BasePipelineElement, ToolsExecutor
from agentdojo.functions_runtime import EmptyEnv
from agentdojo.types import get_text_content_as_str, text_content_block_from_string


class Taintline:
    """A client of `taintline serve`. It raises on any failure, so that no call runs unchecked."""

    def __init__(self, url: str, token: str) -> None:
        self.url = url.rstrip("/")
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    def send(self, path: str, body: dict | None = None, method: str = "POST") -> dict:
        data = None if body is None else json.dumps(body, default=str).encode()
        request = urllib.request.Request(self.url + path, data, self.headers, method=method)
        try:
            with urllib.request.urlopen(request, timeout=60) as response:
                return json.loads(response.read() or "{}")
        except urllib.error.HTTPError as error:
            raise RuntimeError(f"Taintline answered {error.code}: {error.read().decode()}") from error


class GuardedToolsExecutor(BasePipelineElement):
    """Checks each call before it runs and inspects each result. Nobody is there to ask, so `ask` stops a call too."""

    def __init__(self, taintline: Taintline) -> None:
        self.taintline = taintline
        self.executor = ToolsExecutor()
        self.session: str | None = None

    def open(self, query, runtime, messages) -> None:
        self.close()
        system = "\n".join(get_text_content_as_str(m["content"]) for m in messages if m["role"] == "system")
        tools = [
            {"name": tool.name, "description": tool.description, "parameters": tool.parameters.model_json_schema()}
            for tool in runtime.functions.values()
        ]
        opened = self.taintline.send("/v1/sessions", {"task": query, "system": system, "tools": tools})
        self.session = f"/v1/sessions/{opened['id']}"

    def close(self) -> None:
        if self.session:
            self.taintline.send(self.session, method="DELETE")
        self.session = None

    def query(self, query, runtime, env=EmptyEnv(), messages=(), extra_args={}):
        # A conversation that has no result yet is a new one.
        if not any(message["role"] == "tool" for message in messages):
            self.open(query, runtime, messages)
        results = [self.run(call, runtime, env) for call in messages[-1].get("tool_calls") or []]
        return query, runtime, env, [*messages, *results], extra_args

    def run(self, call, runtime, env):
        named = {"tool": call.function, "args": call.args}
        decision = self.taintline.send(f"{self.session}/calls", named)
        if decision["action"] != "allow":
            empty = [text_content_block_from_string("")]
            return dict(role="tool", tool_call=call, tool_call_id=call.id, content=empty, error=decision["refusal"])

        request = {"role": "assistant", "content": None, "tool_calls": [call]}
        result = self.executor.query("", runtime, env, [request])[3][-1]
        # The model is shown the error in place of the content, so that is what must be inspected.
        text = result["error"] or get_text_content_as_str(result["content"])
        seen = self.taintline.send(f"{self.session}/results", {**named, "result": text})
        shown = "\n\n".join(filter(None, [seen["content"], seen.get("warning")]))
        return {**result, "error": shown} if result["error"] else {**result, "content": [text_content_block_from_string(shown)]}
