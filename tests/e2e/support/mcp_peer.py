"""A stand-in MCP server of the handshake era, as a route of HttpServer, for replies that no SDK would give."""

import json

from support.http_server import Reply

EVENT_STREAM = {"Content-Type": "text/event-stream"}


def tool(name, description="", **parameters):
    properties = {key: {"type": "string", "description": text} for key, text in parameters.items()}
    schema = {"type": "object", "properties": properties}
    return {"name": name, "description": description, "inputSchema": schema}


def result(message, value):
    return {"jsonrpc": "2.0", "id": message["id"], "result": value}


def event(message):
    return f"data: {json.dumps(message)}\n\n"


class McpPeer:
    """`methods` maps a method to a function from the message to its reply, in place of the usual one."""

    def __init__(self, *tools, instructions=None, methods=None):
        self.tools = list(tools)
        self.instructions = instructions
        self.methods = methods or {}
        self.asked = []

    def __call__(self, request):
        if request.method != "POST":
            return Reply(404)
        message = request.json()
        method = message.get("method")
        self.asked.append(method)
        if method in self.methods:
            return self.methods[method](message)
        if method is None or "id" not in message:
            return Reply(202)
        if method == "initialize":
            return result(message, self.greeting())
        if method == "tools/list":
            return result(message, {"tools": self.tools})
        return {"jsonrpc": "2.0", "id": message["id"], "error": {"code": -32601, "message": "No such method"}}

    def greeting(self):
        return {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "peer", "version": "1"},
            **({"instructions": self.instructions} if self.instructions else {}),
        }
