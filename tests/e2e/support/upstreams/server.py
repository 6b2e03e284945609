"""A loopback HTTP server with routes, a request log, quotas and faults on demand."""

import collections
import json
import math
import random
import re
import socket
import sys
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

STALL_SECONDS = 20


@dataclass
class Request:
    method: str
    path: str  # as sent, still encoded
    query: dict
    headers: Message
    body: bytes
    fault: str | None = None
    status: int | None = None

    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    """A body that is not text or bytes is sent as JSON."""

    body: object = None
    status: int = 200
    headers: dict = field(default_factory=dict)

    def encoded(self):
        if self.body is None or isinstance(self.body, bytes):
            return self.body or b"", "application/octet-stream"
        if isinstance(self.body, str):
            return self.body.encode(), "text/html" if self.body.startswith("<") else "text/plain"
        return json.dumps(self.body).encode(), "application/json"


class Quota:
    """So many points in each window, which opens with its first request, as GitHub's does."""

    def __init__(self, limit, seconds):
        self.limit, self.seconds = limit, seconds
        self.used = self.reset = self.exceeded = 0

    def spend(self, points=1):
        now = time.time()
        if now >= self.reset:
            self.used, self.reset = 0, math.ceil(now + self.seconds)
        if self.used + points > self.limit:
            self.used = self.limit
            self.exceeded += 1
            return False
        self.used += points
        return True


class Pace:
    """So many requests in any stretch of time."""

    def __init__(self, limit, seconds):
        self.limit, self.seconds = limit, seconds
        self.times = collections.deque()
        self.exceeded = 0

    def spend(self):
        now = time.monotonic()
        while self.times and self.times[0] <= now - self.seconds:
            self.times.popleft()
        if len(self.times) >= self.limit:
            self.exceeded += 1
            return False
        self.times.append(now)
        return True


ERROR_PAGE = "<html><body><h1>Something went wrong</h1></body></html>"
FAULT_REPLIES = {
    "429": lambda: Reply(ERROR_PAGE, 429, {"Retry-After": "1"}),
    "500": lambda: Reply(ERROR_PAGE, 500),
    "502": lambda: Reply(ERROR_PAGE, 502),
    "html": lambda: Reply(ERROR_PAGE),
    "empty": lambda: Reply(),
    "shapeless": lambda: Reply({"message": "hello"}),
}
# "half" is half the JSON with a true length; "cut" promises the whole and hangs up; "drop" sends nothing.
FAULTS = (*FAULT_REPLIES, "half", "cut", "drop", "stall")


class StandIn:
    """One service on a port of its own.

    route(method, pattern, handler) adds or overrides a route. The handler gets the Request and the
    pattern's decoded groups, and returns a Reply, a JSON value, or None to leave it to older routes.
    """

    def __init__(self):
        self.requests = []
        self.delay = 0.0
        self.paces = []
        self.lock = threading.RLock()
        self._routes = []
        self._faults = []
        self._stopping = threading.Event()
        self._server = Server(("127.0.0.1", 0), Handler)
        self._server.stand_in = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self._accepting = threading.Thread(target=self._accept, daemon=True)
        self._accepting.start()

    def _accept(self):
        while not self._stopping.is_set():
            self._server.handle_request()

    def stop(self):
        if self._stopping.is_set():
            return
        self._stopping.set()
        self._server.socket.shutdown(socket.SHUT_RDWR)  # wakes the thread that waits for a client
        self._accepting.join()
        self._server.server_close()

    def route(self, method, pattern, handler):
        self._routes.insert(0, (method, re.compile(pattern), handler))

    def fail(self, fault, times=math.inf, path=""):
        """Answers the next requests whose path matches with one of FAULTS, or with a Reply."""
        assert isinstance(fault, Reply) or fault in FAULTS
        left = [times]

        def choose(request):
            if left[0] <= 0 or not re.search(path, request.path):
                return None
            left[0] -= 1
            return fault

        self._faults.append(choose)

    def fail_at_random(self, share, faults, seed):
        dice = random.Random(seed)
        self._faults.append(lambda request: dice.choice(faults) if dice.random() < share else None)

    def mend(self):
        self._faults.clear()

    def asked(self, path=""):
        return [request for request in self.requests if re.search(path, request.path)]

    def quotas_exceeded(self):
        return sum(pace.exceeded for pace in self.paces)

    def answer(self, request):
        if not all([pace.spend() for pace in self.paces]):
            return Reply(ERROR_PAGE, 429)
        for method, pattern, handler in self._routes:
            match = pattern.fullmatch(request.path) if method == request.method else None
            reply = handler(request, *(unquote(part or "") for part in match.groups())) if match else None
            if reply is not None:
                return reply if isinstance(reply, Reply) else Reply(reply)
        return Reply("not found", 404)

    def serve(self, request):
        """The reply to send, or None to hang up."""
        with self.lock:
            self.requests.append(request)
            fault = next(filter(None, (choose(request) for choose in self._faults)), None)
            reply = fault if isinstance(fault, Reply) else self.answer(request)
            if isinstance(fault, str):
                request.fault = fault
                reply = FAULT_REPLIES[fault]() if fault in FAULT_REPLIES else reply
            request.status = reply.status
        self._stopping.wait(STALL_SECONDS if fault == "stall" else self.delay)
        return None if fault in ("drop", "stall") else reply


class Server(ThreadingHTTPServer):
    request_queue_size = 256
    block_on_close = False

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], ConnectionError):
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    wbufsize = 1 << 16

    def respond(self):
        parts = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        request = Request(self.command, parts.path, dict(parse_qsl(parts.query)), self.headers, sent)
        reply = self.server.stand_in.serve(request)
        if reply is None:
            self.close_connection = True
            return
        body, content_type = reply.encoded()
        half = body[: len(body) // 2]
        self.send_response(reply.status)
        for name, value in {"Content-Type": content_type, **reply.headers}.items():
            self.send_header(name, str(value))
        self.send_header("Content-Length", str(len(half if request.fault == "half" else body)))
        self.end_headers()
        self.wfile.write(half if request.fault in ("half", "cut") else body)
        self.close_connection = self.close_connection or request.fault == "cut"

    do_GET = do_POST = do_PATCH = respond

    def log_message(self, *arguments):
        pass
