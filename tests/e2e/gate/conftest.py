import pytest

from support.http_server import HttpServer
from support.mcp_peer import McpPeer, tool
from support.projects import Project


@pytest.fixture
def project(assay):
    assay.set("net.allow", "127.0.0.0/8")
    return Project(assay)


@pytest.fixture
def peer():
    peer = McpPeer(tool("search", "Search the notes.", query="Words to find"), tool("count", "Count the notes."))
    with HttpServer({"/mcp": peer}) as server:
        peer.server, peer.url = server, server.url + "/mcp"
        yield peer
