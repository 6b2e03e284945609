"""Four kinds of work to interrupt. Each does a round of it, and then checks what the round left.

`attempt(start)` gives whether the work was acknowledged. `start(*words)` is a context manager for a running
command, and decides what goes wrong. `check(acknowledged)` gives whether the round's work is there.
"""

import contextlib
import http.client
import json
import re
import sqlite3

from support.program import Site
from support.publisher import Publisher, allow_local_proofs
from support.upstreams import Upstreams

ENTRIES = 8


class Workload:
    def __init__(self, assay, postgres=None):
        self.assay, self._postgres = assay, postgres
        self.stack = contextlib.ExitStack()
        self.round = 0

    def __enter__(self):
        self.assay.run("import", self.roster())
        self.assay.run("publish")
        return self

    def __exit__(self, *_):
        self.stack.close()

    def roster(self):
        path = self.assay.folder / "roster.json"
        path.write_text(json.dumps([
            {"id": f"agent-{n}", "name": f"Agent {n}", "description": f"Round {self.round}.", "hn_search_term": f"t{n}"}
            for n in range(ENTRIES)
        ]))
        return path

    def numbers(self, *queries):
        statement = "SELECT " + ", ".join(f"coalesce(({query}), 0)" for query in queries)
        if self._postgres:
            return [int(cell) for cell in self._postgres.sql(self.assay.database_url, statement).split("|")]
        with contextlib.closing(sqlite3.connect(self.assay.data / "assay.db")) as database:
            return list(database.execute(statement).fetchone())

    def audit(self):
        result = self.assay.json("audit")
        assert result["passed"]
        return result

    def command(self, start, *words):
        with start(*words) as process:
            return process.wait() == 0


class Imports(Workload):
    def attempt(self, start):
        self.round += 1
        return self.command(start, "import", self.roster())

    def check(self, acknowledged):
        self.audit()
        rows, = self.numbers(f"SELECT count(*) FROM record WHERE body LIKE '%Round {self.round}.%'")
        assert rows == ENTRIES or (rows == 0 and not acknowledged)
        return rows == ENTRIES


class Publications(Workload):
    made, has_news = 1, False

    def attempt(self, start):
        if not self.has_news:
            self.round += 1
            self.has_news = self.assay.run("import", self.roster(), status=None).returncode == 0
        return self.command(start, "publish")

    def check(self, acknowledged):
        result = self.audit()
        is_made = result["publications"] == self.made + 1
        assert is_made or (result["publications"] == self.made and not acknowledged)
        self.made += is_made
        assert self.numbers("SELECT max(publication) FROM published_entries")[0] <= self.made
        assert result["unsigned_rows"] == (ENTRIES if self.has_news and not is_made else 0)
        self.has_news = self.has_news and not is_made
        return is_made


class Sweeps(Workload):
    """Every answer of the source is news, so each job that is done must have left exactly one row."""

    done = 0

    def __enter__(self):
        upstreams = self.stack.enter_context(Upstreams())
        self.assay.settings.update({**upstreams.settings(), "jobs.threads": 2, "jobs.quota_speedup": 1000})
        upstreams.hn.route(
            "GET", "/api/v1/search_by_date", lambda _: {"hits": [], "nbHits": len(upstreams.hn.requests)}
        )
        return super().__enter__()

    def attempt(self, start):
        return self.command(start, "collect", "--source", "hn")

    def check(self, acknowledged):
        self.audit()
        done, rows, jobs = self.numbers(
            "SELECT turns FROM job_totals WHERE kind = 'hn' AND outcome = 1",
            "SELECT count(*) FROM record WHERE actor = 'hn' AND body LIKE '%hn_mentions_30d%'",
            "SELECT count(*) FROM jobs WHERE kind = 'hn'",
        )
        is_whole = done == self.done + ENTRIES
        assert done == rows >= self.done and jobs in (0, ENTRIES) and (is_whole or not acknowledged)
        self.done = done
        return is_whole


class Submissions(Workload):
    def __enter__(self):
        allow_local_proofs(self.assay)
        self.assay.settings.update({"server.rate_limit": 0, "submissions.target_limit": 1000})
        self.listed = 0
        return super().__enter__()

    def attempt(self, start):
        self.round += 1
        with start("serve", "--listen", "127.0.0.1:0", "--no-jobs") as process:
            url = next(filter(None, (re.search(r"listening on (\S+)", line) for line in process.stderr)), None)
            return bool(url) and self._submit(Site(url[1], process, None))

    def _submit(self, site):
        try:
            with Publisher(site, name=f"helper-{self.round}.localhost") as publisher:
                reply = publisher.submit(name=f"Helper {self.round}", id=f"helper-{self.round}")
        except (OSError, http.client.HTTPException, KeyError):  # no answer, or no nonce in it
            return False
        assert reply.status in (201, 503), reply.text
        return reply.status == 201

    def check(self, acknowledged):
        self.audit()
        newest, listed = self.numbers(
            f"SELECT count(*) FROM entries WHERE id = 'helper-{self.round}' AND is_public = 1",
            "SELECT count(*) FROM entries WHERE id LIKE 'helper-%'",
        )
        assert listed == self.listed + newest and (newest or not acknowledged)
        self.listed = listed
        return bool(newest)


WORKLOADS = [Imports, Submissions, Sweeps, Publications]
