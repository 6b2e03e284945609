"""The official Python client uses a server before and after it changes a tool.

Usage: watch_change.py MODE COMMAND...
"""

import json
import os
import sys

import anyio
from mcp import Client, StdioServerParameters


async def look(client):
    tools = [tool.name for tool in (await client.list_tools()).tools]
    calls = {}
    for name in ("echo", "send"):
        result = await client.call_tool(name, {"text": "héllo"})
        calls[name] = {"text": result.content[0].text, "failed": bool(result.is_error)}
    return {"tools": tools, **calls}


async def main():
    mode, command, *arguments = sys.argv[1:]
    server = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
    async with Client(server, mode=mode) as client:
        before = await look(client)
        await client.call_tool("turn", {})
        print(json.dumps({
            "version": client.protocol_version, "instructions": client.instructions, "before": before,
            "after": await look(client),
        }))


anyio.run(main)
