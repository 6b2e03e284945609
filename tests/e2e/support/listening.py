"""Another's server, started on a free port of loopback."""

import contextlib
import os
import socket
import subprocess

from support.workers import wait_until


@contextlib.contextmanager
def listening(*command, env=None):
    """Runs the command with a free port as its last word, and gives its address."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def is_open():
        assert process.poll() is None
        with socket.socket() as attempt:
            return attempt.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([*map(str, command), str(port)], env={**os.environ, **(env or {})}) as process:
        try:
            wait_until(is_open)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()
