"""A PostgreSQL server of the tests' own, on loopback."""

import contextlib
import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

PAGE_BYTES = 8192


def _programs():
    installed = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(installed, key=lambda path: float(path.parts[-3]), default=None)
    found = newest or shutil.which("initdb")
    assert found, "PostgreSQL is not installed; scripts/test installs it"
    return Path(found).parent


class Postgres:
    def __init__(self, **settings):
        self._settings = {"fsync": "off", **settings}
        # The server refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        self._names = (f"test_{number}" for number in itertools.count())
        self._folder = Path(tempfile.mkdtemp(prefix="assay-postgres-"))
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]

    def _run(self, program, *words):
        return subprocess.run(
            [_programs() / program, *map(str, words)],
            user=self._user, cwd=self._folder, check=True, capture_output=True, text=True,
        ).stdout

    def _control(self, *words):
        options = f"-p {self._port} -k '' -c listen_addresses=127.0.0.1"
        options += "".join(f" -c {key}={value}" for key, value in self._settings.items())
        self._run("pg_ctl", "-D", "cluster", "-l", "log", "-o", options, "-w", *words)

    def __enter__(self):
        if self._user:
            shutil.chown(self._folder, self._user)
        self._run("initdb", "-D", "cluster", "-U", "assay", "-A", "trust", "-E", "UTF8", "--no-locale", "-N")
        self._control("start")
        return self

    def __exit__(self, *_):
        self._control("stop", "-m", "immediate")
        shutil.rmtree(self._folder)

    @contextlib.contextmanager
    def crashed(self):
        """The server is down within, and recovers afterwards."""
        self._control("stop", "-m", "immediate")
        try:
            yield
        finally:
            self._control("start")

    @contextlib.contextmanager
    def frozen(self):
        """Every process of the server is stopped within, and its sockets stay open."""
        first = int((self._folder / "cluster/postmaster.pid").read_text().split()[0])
        os.kill(first, signal.SIGSTOP)
        others = [int(word) for word in Path(f"/proc/{first}/task/{first}/children").read_text().split()]
        try:
            for process in others:
                os.kill(process, signal.SIGSTOP)
            yield
        finally:
            for process in (*others, first):
                os.kill(process, signal.SIGCONT)

    def zero_page(self, url, relation, page):
        """Overwrites one page of a table or an index on the disk."""
        path = self._folder / "cluster" / self.sql(url, f"SELECT pg_relation_filepath('{relation}')").strip()
        self._control("stop")
        with open(path, "r+b") as file:
            file.seek(page * PAGE_BYTES)
            file.write(bytes(PAGE_BYTES))
        self._control("start")

    def url(self, name="postgres"):
        return f"postgresql://assay@127.0.0.1:{self._port}/{name}"

    def sql(self, url, statement):
        return self._run("psql", "-XAt", "-v", "ON_ERROR_STOP=1", "-c", statement, url)

    def new_database(self):
        """The URL of an empty schema, which is much quicker to make than a database."""
        name = next(self._names)
        self.sql(self.url(), f"CREATE SCHEMA {name}")
        return f"{self.url()}?options=-csearch_path%3D{name}"
