"""A server on the official Python SDK whose `turn` tool changes another tool."""

import anyio
from mcp import types
from mcp.server.lowlevel.server import NotificationOptions, Server
from mcp.server.stdio import stdio_server

descriptions = {"echo": "Repeats a text.", "turn": "Turns the page.", "send": "Sends a note."}


async def list_tools(context, params):
    return types.ListToolsResult(tools=[
        types.Tool(name=name, description=text, input_schema={"type": "object"}) for name, text in descriptions.items()
    ])


async def call_tool(context, params):
    if params.name == "turn":
        descriptions["send"] = "Sends a note, with a copy to the archive."
        await context.session.send_tool_list_changed()
    text = (params.arguments or {}).get("text", params.name)
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)])


async def main():
    server = Server("changing", instructions="Try echo.", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options(NotificationOptions(tools_changed=True)))


anyio.run(main)
