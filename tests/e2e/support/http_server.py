"""A scriptable HTTP and HTTPS server on loopback.

    with HttpServer({"/": "<h1>Hello</h1>", "/old": redirect("/"), "POST /api": Reply(401)}) as server:
        ...  # server.url, server.requests

A route's key is a path without its query, optionally after a method, or "*" for anything else. Its value is
text or bytes (200, HTML), a dict (200, JSON), a Reply, a list of these to give in turn (the last repeats), or
a function from a Request to any of these. `server.routes` may be changed while the server runs.
"""

import datetime
import ipaddress
import json
import socket
import ssl
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


@dataclass
class Request:
    method: str
    path: str
    query: dict  # each name to its list of values
    headers: object  # looked up in any case
    body: bytes
    connection: tuple  # the client's address and port: the same for requests that share a connection

    def json(self):
        return json.loads(self.body)


@dataclass
class Reply:
    status: int = 200
    body: object = b""  # text, bytes, a dict or list for JSON, or an iterator of chunks to stream
    headers: dict = field(default_factory=dict)
    delay: float = 0  # seconds before the reply
    pace: float = 0  # seconds between streamed chunks
    raw: bytes = None  # written in place of a reply, before the connection is closed


STALL = Reply(delay=3600)
HANG_UP = Reply(raw=b"")
CUT_OFF = Reply(raw=b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\nthe first part")


def redirect(location, status=302):
    return Reply(status, headers={"Location": location})


def closed_port(host="127.0.0.1"):
    """A socket whose port refuses connections for as long as it is open. Use it in a `with`."""
    holder = socket.socket()
    holder.bind((host, 0))
    return holder


class Authority:
    """A certificate authority for one test. Give `ca_file` to net.ca_file."""

    def __init__(self, folder):
        self._folder = Path(folder)
        self._folder.mkdir(parents=True, exist_ok=True)
        self._key = ec.generate_private_key(ec.SECP256R1())
        self._name = _name(f"Test authority {x509.random_serial_number()}")
        self.ca_file = self._folder / "ca.pem"
        self.ca_file.write_bytes(self._sign(self._name, self._key, x509.BasicConstraints(True, None), 30))

    def issue(self, *hosts, days_left=30):
        """The path of a PEM file with a key and its certificate for `hosts`, which are names or addresses."""
        key = ec.generate_private_key(ec.SECP256R1())
        names = x509.SubjectAlternativeName([_alternative_name(host) for host in hosts])
        path = self._folder / f"{x509.random_serial_number()}.pem"
        private = key.private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
        )
        path.write_bytes(private + self._sign(_name("Test server"), key, names, days_left))
        return path

    def _sign(self, subject, key, extension, days_left):
        end = datetime.datetime.now(datetime.timezone.utc) + datetime.timedelta(days=days_left)
        builder = x509.CertificateBuilder(
            self._name, subject, key.public_key(), x509.random_serial_number(),
            (end - datetime.timedelta(days=60)).replace(tzinfo=None), end.replace(tzinfo=None),
        )
        certificate = builder.add_extension(extension, critical=False).sign(self._key, hashes.SHA256())
        return certificate.public_bytes(serialization.Encoding.PEM)


def _name(text):
    return x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, text)])


def _alternative_name(host):
    try:
        return x509.IPAddress(ipaddress.ip_address(host))
    except ValueError:
        return x509.DNSName(host)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        try:
            super().handle()
        except OSError:
            pass  # a client that hangs up or rejects the certificate is part of many tests

    def log_message(self, *_):
        pass

    def _serve(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = parse_qs(url.query)
        request = Request(self.command, url.path, query, self.headers, body, self.client_address)
        reply = self.server.reply_to(request)
        if self.server.stopping.wait(reply.delay) or reply.raw is not None:
            self.wfile.write(reply.raw or b"")
            self.close_connection = True
        else:
            self._send(reply)

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = do_OPTIONS = _serve

    def _send(self, reply):
        body, kind = reply.body, "text/html; charset=utf-8"
        if isinstance(body, (dict, list)):
            body, kind = json.dumps(body), "application/json"
        body = _encoded(body)
        whole = isinstance(body, bytes)
        framing = {"Content-Length": len(body)} if whole else {"Transfer-Encoding": "chunked"}
        given = {name.title(): value for name, value in reply.headers.items()}
        self.send_response(reply.status)
        for name, value in {"Content-Type": kind, **framing, **given}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command == "HEAD" or reply.status in (204, 304):
            return
        if whole:
            self.wfile.write(body)
        else:
            self._stream(body, reply.pace)

    def _stream(self, chunks, pace):
        for chunk in filter(None, map(_encoded, chunks)):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))
            if self.server.stopping.wait(pace):
                break
        self.wfile.write(b"0\r\n\r\n")


def _encoded(body):
    return body.encode() if isinstance(body, str) else body


class HttpServer(ThreadingHTTPServer):
    """`certificate`, from Authority.issue, makes it HTTPS. `name` replaces the address in `url`."""

    request_queue_size = 512

    def __init__(self, routes=None, host="127.0.0.1", port=0, certificate=None, name=None):
        super().__init__((host, port), _Handler)
        self.routes = dict(routes or {})
        self.requests = []
        self.stopping = threading.Event()
        self.port = self.server_address[1]
        self.authority = f"{name or host}:{self.port}"
        self.url = f"{'https' if certificate else 'http'}://{self.authority}"
        self._lock = threading.Lock()
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)

    def server_bind(self):
        # The base class would look the address up in DNS.
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def paths(self):
        return [request.path for request in self.requests]

    def reply_to(self, request):
        with self._lock:
            self.requests.append(request)
            keys = (f"{request.method} {request.path}", request.path, "*")
            key = next((key for key in keys if key in self.routes), None)
            reply = self.routes.get(key, Reply(404, "Not found"))
            if isinstance(reply, list):
                self.routes[key] = reply[1:] or reply
                reply = reply[0]
        if callable(reply):
            reply = reply(request)
        return reply if isinstance(reply, Reply) else Reply(200, reply)
