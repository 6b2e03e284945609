"""The benchmark's Python client: calls `echo` on several commands in turn, and prints their medians in microseconds.

Usage: round_trips.py CALLS BYTES COMMAND_AS_JSON...
"""

import contextlib
import json
import os
import statistics
import sys
import time

import anyio
from mcp import Client, StdioServerParameters

TURN = 50


async def main():
    calls, size, *commands = sys.argv[1:]
    text = "x" * int(size)
    async with contextlib.AsyncExitStack() as stack:
        sessions = []
        for command, *arguments in map(json.loads, commands):
            server = StdioServerParameters(command=command, args=arguments, env=dict(os.environ))
            client = await stack.enter_async_context(Client(server))
            await client.list_tools()
            sessions.append((client, []))
        for _ in range(0, int(calls), TURN):
            for client, times in sessions:
                for _ in range(TURN):
                    start = time.perf_counter()
                    result = await client.call_tool("echo", {"message": text})
                    times.append((time.perf_counter() - start) * 1e6)
                    assert result.content[0].text.endswith(text)
    print(json.dumps([{"median": statistics.median(times)} for _, times in sessions]))


anyio.run(main)
