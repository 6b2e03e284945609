"""Bare connections to a served registry, from any loopback address."""

import contextlib
import http.client
import select
import socket

from support.program import TIMEOUT, Response


class Sockets(contextlib.ExitStack):
    """Closes all that it opened."""

    def __init__(self, site):
        super().__init__()
        host, port = site.url.removeprefix("http://").rsplit(":", 1)
        self._address = (host, int(port))

    def open(self, sent=b"", source="127.0.0.1", window=None):
        connection = self.enter_context(socket.socket())
        if window:
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, window)
        connection.settimeout(TIMEOUT)
        connection.bind((source, 0))
        connection.connect(self._address)
        connection.sendall(sent)
        return connection

    def get(self, path, *headers, source="127.0.0.1"):
        return reply_on(self.open(request(path, *headers), source))


def request(path, *headers, method="GET"):
    return "\r\n".join([f"{method} {path} HTTP/1.1", "Host: test", *headers, "", ""]).encode()


def reply_on(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return Response(reply)


def has_news(connection, seconds=0):
    """Whether the server has written to it or closed it."""
    poller = select.poll()
    poller.register(connection, select.POLLIN)
    return bool(poller.poll(seconds * 1000))
