"""Load from wrk, and nginx to compare with. The server has one processor and wrk another."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import time
from pathlib import Path
from typing import Iterator, NamedTuple, Sequence

SERVER_CORE, CLIENT_CORE = sorted(os.sched_getaffinity(0))[:2]
PIPELINED = 100

SCRIPT = """
local requests = {}
function init(arguments)
  for path in io.lines(arguments[1]) do requests[#requests + 1] = wrk.format("GET", path) end
  math.randomseed(1)
end
function request() return requests[math.random(#requests)] end
function done(run, latency)
  local errors = run.errors
  io.write(string.format("[%d, %f, %d, %d]", run.requests, run.duration / 1e6, latency:percentile(99),
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
"""
PAUSE = "function delay() return 1 end"

NGINX = """
daemon off; master_process off; pid nginx.pid; error_log stderr; worker_rlimit_nofile 16384;
events {}
http {
  access_log off; keepalive_requests 1000000000; %(options)s
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
  server { listen 127.0.0.1:%(port)d; root files; }
}
"""


class Target(NamedTuple):
    url: str
    pid: int


class Run(NamedTuple):
    requests: int
    seconds: float
    p99_microseconds: int
    processor_seconds: float

    @property
    def rate(self) -> float:
        return self.requests / self.seconds

    @property
    def microseconds_each(self) -> float:
        return 1e6 * self.processor_seconds / self.requests


def on_core(core: int, *command: object) -> list[str]:
    return ["taskset", "-c", str(core), *map(str, command)]


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid: int, measure: str) -> float:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(measure)) / 1024


class Wrk:
    """Asks for `paths` at random: as fast as it can, or with a millisecond between a connection's requests."""

    def __init__(self, folder: Path, target: Target, paths: Sequence[str], seconds: int, is_paced: bool = False):
        (folder / "paths").write_text("\n".join(paths))
        (folder / "wrk.lua").write_text(SCRIPT + (PAUSE if is_paced else ""))
        self._target, self._spent = target, processor_seconds(target.pid)
        self._process = subprocess.Popen(
            on_core(CLIENT_CORE, "wrk", "-t1", f"-c{16 if is_paced else 64}", f"-d{seconds}", "--timeout", 30,
                    "-s", folder / "wrk.lua", target.url, "--", folder / "paths"), stdout=subprocess.PIPE, text=True)

    def finish(self) -> Run:
        requests, seconds, p99, errors = json.loads(self._process.communicate()[0].splitlines()[-1])
        assert errors == 0, f"{errors} requests to {self._target.url} failed"
        return Run(requests, seconds, p99, processor_seconds(self._target.pid) - self._spent)

    def interrupt(self) -> Run:
        self._process.send_signal(signal.SIGINT)
        return self.finish()


def fetch_each(url: str, paths: Sequence[str]) -> Iterator[bytes]:
    """Pipelined, since http.client would take longer than the server."""
    host, port = url.removeprefix("http://").split(":")
    with socket.create_connection((host, int(port))) as connection, connection.makefile("rb") as replies:
        for start in range(0, len(paths), PIPELINED):
            batch = paths[start:start + PIPELINED]
            connection.sendall("".join(f"GET {path} HTTP/1.1\r\nHost: {host}\r\n\r\n" for path in batch).encode())
            for path in batch:
                status, *headers = iter(lambda: replies.readline().rstrip(), b"")
                assert b" 200 " in status, f"{path} gave {status!r}"
                yield replies.read(next(int(line[15:]) for line in headers if line.startswith(b"Content-Length:")))


@contextlib.contextmanager
def nginx(folder: Path, options: str) -> Iterator[Target]:
    """Serves `folder`/files."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    (folder / "nginx.conf").write_text(NGINX % {"port": port, "options": options})
    process = subprocess.Popen(on_core(SERVER_CORE, "/usr/sbin/nginx", "-p", folder, "-c", "nginx.conf"))
    try:
        while process.poll() is None:
            with contextlib.suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.05)
        yield Target(f"http://127.0.0.1:{port}", process.pid)
    finally:
        process.terminate()
        process.wait()
