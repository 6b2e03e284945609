"""Usage: server.py sdk|fastmcp stdio|http|stateless|sse [PORT]. One small MCP server, on either library."""

import sys
from typing import Annotated, Any

from pydantic import BaseModel, Field


class Note(BaseModel):
    title: str
    tags: list[str] = []


def furnish(server: Any) -> None:
    @server.tool()
    def add(a: int, b: Annotated[int, Field(le=2**64)] = 1) -> int:
        """Adds two numbers."""
        return a + b

    @server.tool()
    def save_note(note: Note, folder: str | None = None) -> Note:
        """Saves a note. 儲存筆記。"""
        return note

    @server.tool()
    def run_command(command: str) -> str:
        """Runs a shell command."""
        raise ValueError("not here")

    @server.resource("notes://{title}")
    def read_note(title: str) -> str:
        return title

    @server.prompt()
    def greet(name: str) -> str:
        return f"Hello, {name}."


def main(library: str, transport: str, port: str = "0") -> None:
    if library == "sdk":
        from mcp.server.mcpserver import MCPServer as Server
    else:
        from fastmcp import FastMCP as Server
    server = Server("notes", instructions="Keeps notes.")
    furnish(server)
    if transport == "stdio":
        server.run()
    elif transport == "sse":
        server.run("sse", host="127.0.0.1", port=int(port))
    else:
        server.run("streamable-http", host="127.0.0.1", port=int(port), stateless_http=transport == "stateless")


if __name__ == "__main__":
    main(*sys.argv[1:])
