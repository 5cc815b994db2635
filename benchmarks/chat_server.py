"""An OpenAI-compatible endpoint whose replies and faults are scripted."""

import json
import threading
import time
from collections.abc import Callable
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

Refusal = tuple[int, str, dict[str, str]]  # a status, a message and headers


class ScriptedServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, script: Callable[[str], str | Refusal] = lambda _prompt: "1") -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.script = f"http://127.0.0.1:{self.server_port}/v1", script
        self.calls: list[tuple[float, str, Message]] = []  # the time, prompt and headers of each
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def prompts(self) -> list[str]:
        return [prompt for _, prompt, _ in self.calls]

    def handle_error(self, *_: Any) -> None:
        """Workers are killed in the middle of their calls."""

    def server_close(self) -> None:
        self.shutdown()
        super().server_close()


class _Handler(BaseHTTPRequestHandler):
    server: ScriptedServer

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = request["messages"][0]["content"]
        self.server.calls.append((time.monotonic(), prompt, self.headers))
        body: dict[str, Any]
        if isinstance(reply := self.server.script(prompt), str):
            usage = {"prompt_tokens": 10, "completion_tokens": 2}
            status, headers = 200, dict[str, str]()
            body = {"choices": [{"message": {"content": reply}}], "usage": usage}
        else:
            status, message, headers = reply
            body = {"error": {"message": message}}
        self.send_response(status)
        for name, value in (headers | {"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: Any) -> None:
        pass
