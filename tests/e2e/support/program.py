"""Drives the real binary: its commands, and its server."""

import contextlib
import http.client
import json
import os
import re
import signal
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BUILD = ROOT / os.environ.get("ASSAY_BUILD", "build")
STARTER_ROSTER = ROOT / "data" / "starter-roster.csv"
BINARY = BUILD / "assay"
TIMEOUT = 180

# A sanitizer's report must not pass for one of the program's own exit statuses.
SANITIZERS = {
    # Older runtimes misjudge the thread storage of a library loaded on demand, and crash: google/sanitizers#1322.
    "ASAN_OPTIONS": "exitcode=99:intercept_tls_get_addr=0",
    "UBSAN_OPTIONS": "halt_on_error=1:exitcode=99:print_stacktrace=1",
    "G_SLICE": "always-malloc",
    "G_DEBUG": "fatal-warnings",
}


class Response:
    def __init__(self, reply):
        self.status = reply.status
        self.headers = reply.headers
        self.body = reply.read()

    @property
    def text(self):
        return self.body.decode()

    def json(self):
        return json.loads(self.body)


class Site:
    def __init__(self, url, process, log):
        self.url = url
        self.process = process
        self._log = log

    @property
    def log(self):
        """What the server has written to standard error."""
        return self._log.read_text()

    def request(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection(self.url.removeprefix("http://"), timeout=TIMEOUT)
        with contextlib.closing(connection):
            connection.request(method, path, body, headers or {})
            return Response(connection.getresponse())

    def get(self, path, headers=None):
        return self.request("GET", path, headers=headers)

    def post(self, path, document=None, headers=None):
        body = document if document is None or isinstance(document, bytes) else json.dumps(document)
        return self.request("POST", path, body, {"Content-Type": "application/json", **(headers or {})})


class Assay:
    """One registry, in a data folder of its own, always offline."""

    def __init__(self, folder, database_url=None):
        self.folder = folder
        self.data = folder / "data"
        self.database_url = database_url
        self.settings = {}
        self.env = {}

    def set(self, key, value):
        self.settings[key] = value

    def command(self, *words):
        overrides = [part for key, value in self.settings.items() for part in ("--set", f"{key}={value}")]
        return [str(BINARY), *overrides, *map(str, words)]

    def environment(self, extra=None):
        inherited = {
            key: value for key, value in os.environ.items() if not key.startswith(("ASSAY_", "GITHUB_"))
        }
        own = {"ASSAY_DATA": str(self.data), "ASSAY_OFFLINE": "1", "CI": "",
               "XDG_CACHE_HOME": str(self.folder / "cache")}
        if self.database_url:
            own["ASSAY_DATABASE_URL"] = self.database_url
        return {**inherited, **SANITIZERS, **own, **self.env, **(extra or {})}

    def run(self, *words, status=0, env=None, stdin="", cwd=None):
        """Asserts the exit status, unless that is None."""
        done = subprocess.run(
            self.command(*words), env=self.environment(env), input=stdin, cwd=cwd,
            capture_output=True, text=True, timeout=TIMEOUT,
        )
        expected = (0, 1, 2, 3) if status is None else (status,)
        assert done.returncode in expected, f"exit {done.returncode}\n{done.stdout[-2000:]}\n{done.stderr}"
        return done

    def json(self, *words, **options):
        return json.loads(self.run("--json", *words, **options).stdout)

    def add(self, *rows):
        return self.json("import", "-", stdin=json.dumps(rows))

    @contextlib.contextmanager
    def serve(self, *words, env=None):
        """Serves on a free port, and asserts a clean stop on SIGTERM."""
        with tempfile.NamedTemporaryFile(dir=self.folder, suffix=".log") as log:
            process = subprocess.Popen(
                self.command("serve", "--listen", "127.0.0.1:0", *words),
                env=self.environment(env), stdin=subprocess.DEVNULL, stdout=log, stderr=log,
            )
            path = Path(log.name)
            try:
                yield Site(_announced_url(process, path), process, path)
                process.send_signal(signal.SIGTERM)
                assert process.wait(TIMEOUT) == 0, path.read_text()
            finally:
                process.kill()
                process.wait()


def _announced_url(process, log):
    deadline = time.monotonic() + TIMEOUT
    while process.poll() is None and time.monotonic() < deadline:
        found = re.search(r"listening on (http://\S+)\n", log.read_text())
        if found:
            return found[1]
        time.sleep(0.01)
    raise AssertionError(f"the server did not start:\n{log.read_text()}")
