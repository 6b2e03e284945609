"""An MCP server over standard input, whose tools misbehave on demand."""

import json
import os
import sys

TOOLS = {
    "echo": lambda arguments: {"content": [{"type": "text", "text": arguments["text"]}]},
    "fail": lambda _: {"content": [{"type": "text", "text": "it went wrong"}], "isError": True},
    "crash": lambda _: os._exit(1),
    "token": lambda _: {"content": [{"type": "text", "text": "my token is " + os.environ["TOKEN"]}]},
    "refuse": lambda _: {"content": [{"type": "text", "text": "I can't do that."}]},
}


def answer(method, parameters):
    if method == "initialize":
        server = {"name": "scripted", "version": "1"}
        return {
            "result": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": server}
        }
    if method == "tools/list":
        return {"result": {"tools": [{"name": name, "inputSchema": {"type": "object"}} for name in TOOLS]}}
    if method == "tools/call":
        return {"result": TOOLS[parameters["name"]](parameters.get("arguments"))}
    return {"error": {"code": -32601, "message": "no such method"}}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            reply = answer(request["method"], request.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
