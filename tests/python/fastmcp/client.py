"""Usage: client.py sdk|sdk-handshake|fastmcp (URL | COMMAND...). Lists a server's tools and calls each one that
standard input has arguments for. Both libraries check a result against its tool's schema."""

import asyncio
import json
import os
import sys
from typing import Any


def connect(library: str, target: list[str]) -> Any:
    is_url = target[0].startswith("http://")
    if library == "fastmcp":
        import fastmcp
        from fastmcp.client.transports import StdioTransport
        return fastmcp.Client(target[0] if is_url else StdioTransport(target[0], target[1:], env=dict(os.environ)))
    import mcp
    program = mcp.StdioServerParameters(command=target[0], args=target[1:], env=dict(os.environ))
    return mcp.Client(target[0] if is_url else mcp.stdio_client(program), mode="auto" if library == "sdk" else "legacy")


async def main(library: str, *target: str) -> None:
    calls = json.load(sys.stdin)
    async with connect(library, list(target)) as client:
        listed = await client.list_tools()
        results = {name: (await client.call_tool(name, given)).structured_content for name, given in calls.items()}
    print(json.dumps({"tools": [tool.name for tool in getattr(listed, "tools", listed)], "results": results}))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
