"""PostgreSQL that holds its sockets open and says nothing. No test here would end if Assay waited for it."""

import concurrent.futures
import contextlib
import signal
import subprocess
import time

import pytest

from support.program import TIMEOUT, Assay
from support.workers import wait_until

pytestmark = pytest.mark.heavy
PATHS = ["/", "/healthz", "/readyz", "/v1/entries/aider", "/v1/lookup?target=aider", "/v0.1/servers"]
SILENT = "stopped answering"


@pytest.fixture
def assay(tmp_path, postgres):
    registry = Assay(tmp_path, postgres.new_database() + "&connect_timeout=2")
    registry.add({"name": "Aider", "repo": "acme/aider"})
    return registry


def test_servers_refuse_log_stop_and_recover(assay, postgres):
    with contextlib.ExitStack() as stack:
        stopped, kept = stack.enter_context(assay.serve()), stack.enter_context(assay.serve())
        uncached = stack.enter_context(assay.serve("--no-jobs", "--set", "server.cache_megabytes=0"))
        asks = [(site, path) for site in (stopped, kept, uncached) for path in PATHS]
        assert {site.get(path).status for site, path in asks} == {200}

        with postgres.frozen(), concurrent.futures.ThreadPoolExecutor(len(asks) + 1) as pool:
            time.sleep(0.05)  # a server trusts its cache for 10 ms
            replies = [pool.submit(site.get, path) for site, path in asks]
            command = pool.submit(assay.run, "list", status=3)
            assert kept.get("/static/site.css").status == 200 and SILENT not in kept.log
            assert {reply.result().status for reply in replies} == {503}
            assert "PostgreSQL" in command.result().stderr
            assert all(SILENT in site.log for site in (stopped, kept, uncached))
            assert [uncached.get(path).status for path in ("/static/site.css", "/")] == [200, 503]
            stopped.process.send_signal(signal.SIGTERM)
            assert stopped.process.wait(TIMEOUT) == 0

        for site in (kept, uncached):
            wait_until(lambda: site.get("/v1/entries/aider").status == 200)
            assert "answers again" in site.log


def test_a_long_wait_for_a_server_that_answers_is_not_cut_short(assay, postgres):
    hold = "BEGIN; LOCK TABLE record; SELECT pg_sleep(3.5); COMMIT"
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        held = pool.submit(postgres.sql, assay.database_url, hold)
        wait_until(lambda: "PgSleep" in postgres.sql(postgres.url(), "SELECT wait_event FROM pg_stat_activity"))
        assert assay.add({"name": "Devon"})["added"] == 1
        held.result()


def test_an_import_that_is_cut_off_while_sending_writes_nothing(assay, postgres):
    roster = assay.folder / "roster.csv"
    roster.write_text("name,description\n" + "".join(f"a{n},{'words ' * 50}\n" for n in range(100000)))
    with subprocess.Popen(assay.command("import", roster), env=assay.environment(), stderr=subprocess.PIPE) as process:
        writing = "SELECT count(backend_xid) FROM pg_stat_activity"
        wait_until(lambda: postgres.sql(postgres.url(), writing).strip() != "0")
        with postgres.frozen():
            assert SILENT.encode() in process.communicate(timeout=TIMEOUT)[1] and process.returncode == 3
    assert len(assay.json("list")["entries"]) == 1
