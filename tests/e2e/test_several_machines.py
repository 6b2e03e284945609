"""Servers and workers that share one PostgreSQL database, each with a data folder of its own."""

import contextlib
import itertools
import shutil
import threading
import time
from collections import Counter

import pytest

from support import listings, reviews, skill_folders, verdicts
from support.http_server import HttpServer
from support.program import Assay
from support.publisher import Publisher, allow_local_proofs
from support.upstreams import Pace, Upstreams
from support.workers import PATIENCE_SECONDS, running, source, stalling, wait_until

SEARCHED, PACKAGES = 40, 75


@pytest.fixture
def machine(postgres, tmp_path):
    """Makes one more machine of the same registry."""
    url, names = postgres.new_database(), (f"machine-{n}" for n in itertools.count())

    def make(settings=(), key_from=None):
        assay = Assay(tmp_path / next(names), url)
        assay.data.mkdir(parents=True)
        assay.settings.update(settings, **{"jobs.machine": assay.folder.name})
        if key_from:
            shutil.copy(key_from.data / "signing.key", assay.data)
        return assay

    return make


def test_three_workers_and_two_servers_outlast_a_kill_and_a_crash_of_the_database(machine, postgres):
    with Upstreams() as upstreams, contextlib.ExitStack() as stack:
        settings = {
            **upstreams.settings(), "jobs.threads": 2, "jobs.lease_seconds": 3, "jobs.retry_seconds": 0.2,
            "jobs.publish_minutes": 0, "jobs.quota_speedup": 20, "net.timeout_seconds": 120,
        }
        upstreams.pypistats.paces = [Pace(30, 3)]
        operator = machine(settings)
        operator.add(*({"name": f"Agent {n}", "hn_search_term": f"agent{n}"} for n in range(SEARCHED)))
        operator.run("publish")
        victim, signer, keyless = machine(settings), machine(settings, key_from=operator), machine(settings)
        sites = [stack.enter_context(machine(settings).serve("--no-jobs")) for _ in range(2)]

        with stalling(upstreams.hn, after=5) as stalled:
            first = stack.enter_context(running(victim, "work"))
            assert stalled.wait(PATIENCE_SECONDS)
            # It is not waited for, so its id stays taken and only its leases tell, as on another machine.
            first.kill()
            assert source(operator, "hn")["succeeded"] < SEARCHED
        packages = [upstreams.add_package("pypi", f"p{n}").name for n in range(PACKAGES)]
        operator.add(*({"name": name, "pypi_package": name} for name in packages))
        workers = [stack.enter_context(running(assay, "work")) for assay in (signer, keyless, victim)]

        wait_until(lambda: len(upstreams.pypistats.requests) >= 20)
        with postgres.crashed():
            assert [site.get("/readyz").status for site in sites] == [503, 503]
            assert [site.get("/v1/entries/agent-3").status for site in sites] == [503, 503]
        assert source(operator, "pypistats")["succeeded"] < PACKAGES

        def is_finished():
            report = sites[0].get("/data/build_report.json").json()
            is_done = report["totals"]["jobs"] == report["totals"]["succeeded"]
            return is_done and report["publication"]["number"] > 1

        wait_until(is_finished)
        assert [worker.poll() for worker in workers] == [None] * 3
        for name, count in (("hn", SEARCHED), ("pypistats", PACKAGES)):
            assert source(operator, name)["turns"]["done"] == count
            rows = postgres.sql(operator.database_url, f"SELECT entry FROM record WHERE actor = '{name}'").split()
            assert Counter(Counter(rows).values()) == {1: count}
        totals = operator.json("status")["totals"]
        assert totals["jobs"] == int(postgres.sql(operator.database_url, "SELECT count(*) FROM jobs"))
        assert upstreams.pypistats.quotas_exceeded() == upstreams.hn.quotas_exceeded() == 0

        for name, words in (("agent-1", ["hide", "agent-1"]), ("agent-2", ["state", "agent-2", "delisted"])):
            paths = [f"/v1/entries/{name}", f"/agents/{name}", f"/badge/{name}.svg"]
            assert {site.get(path).status for site in sites for path in paths * 2} == {200}
            operator.run(*words, "--reason", "It must go")
            time.sleep(1)
            for site in sites:
                assert {site.get(path).status for path in paths[:2]} <= {404, 410}
                assert name not in [each["id"] for each in site.get("/v1/entries?q=agent&limit=99").json()["entries"]]

    assert len(operator.json("attestation", "key")["keys"]) == 1
    assert not (keyless.data / "signing.key").exists()
    operator.run("audit")


def test_a_machine_signs_only_with_the_registrys_key(machine, tmp_path):
    first, bare, stranger = machine(), machine(), machine()
    first.add({"name": "Alpha"})
    assert "made the registry's signing key" in first.run("publish").stderr
    assert "lacks the registry's signing key" in bare.run("publish", status=3).stderr
    assert bare.run("attestation", "key").stdout == first.run("attestation", "key").stdout
    reviews.publish_review(first)
    with bare.serve("--no-jobs") as site:
        assert site.get("/data/attestations/notes.json").status == 200
        assert site.get("/v1/entries/alpha/attestation").status == 503
        assert site.get("/v1/attestations/keys").status == 200
        assert "will not publish or sign" in site.log
    reviews.start_draft(bare, "alpha")
    bare.run("review", "attach", "alpha", reviews.write_png(tmp_path / "shot.png"), status=3)
    assert sorted(path.name for path in bare.data.iterdir()) == ["HAS_REGISTRY", "assay.ini", "drafts"]

    Assay(stranger.folder).run("publish")
    assert "is not the registry's signing key" in stranger.run("publish", status=3).stderr

    left_behind = machine(key_from=first)
    left_behind.run("publish")
    first.run("attestation", "rotate")
    left_behind.run("publish", status=3)
    machine(key_from=first).run("publish")
    assert first.json("audit")["publications"] == 3


def test_a_lost_key_is_replaced_only_on_request(assay, tmp_path):
    assay.run("publish")
    (tmp_path / "old.pem").write_text(assay.run("attestation", "key").stdout)
    assert "not lost" in assay.run("attestation", "rotate", "--lost", status=2).stderr
    (assay.data / "signing.key").unlink()
    assay.run("attestation", "rotate", status=3)
    (tmp_path / "new.pem").write_text(assay.run("attestation", "rotate", "--lost").stdout)
    assay.run("publish")
    assay.run("audit", status=1)
    assay.run("audit", "--key", tmp_path / "old.pem", "--key", tmp_path / "new.pem")


def test_a_policy_and_a_nonce_hold_on_every_server(machine):
    one, other = allow_local_proofs(machine()), allow_local_proofs(machine())
    one.add(verdicts.ROCKET)
    verdicts.write_policy(one, "[require]\nmin_trust = 100\n")
    with one.serve("--no-jobs") as first, other.serve("--no-jobs") as second, Publisher(first) as publisher:
        def verdict():
            return second.get("/v1/lookup?target=rocket").json()["verdict"]

        assert "holds only on this machine" in first.log
        assert verdict() == "allow"
        one.run("policy", "set", one.data / "assay-policy.ini")
        wait_until(lambda: verdict() != "allow")
        assert other.json("lookup", "rocket", status=1)["verdict"] == verdict()

        verdicts.write_policy(other, "[require]\nmin_trust = high\n")
        assert "line 2" in other.run("policy", "set", other.data / "assay-policy.ini", status=2).stderr
        assert "not in force" in other.run("lookup", "rocket", status=1).stderr
        (other.data / "assay-policy.ini").unlink()
        assert other.json("policy", "clear") == {"source": "defaults", "text": None}
        wait_until(lambda: verdict() == "allow")

        proof = publisher.proof()
        publisher.site = second
        assert publisher.submit(proof).status == 201
        publisher.site = first
        assert "used" in publisher.submit(proof).json()["detail"]


def test_a_skills_folder_is_rescanned_only_where_it_was_imported(machine):
    home, other = machine(), machine()
    skill_folders.import_skills(home, "tidy")
    skill_folders.write_skill(home.folder / "kit" / "tidy", more="\nIt also sorts lines.\n")
    before = home.json("history", "acme-kit-tidy")
    other.run("skills", "rescan")
    assert home.json("history", "acme-kit-tidy") == before
    home.run("skills", "rescan")
    assert home.json("history", "acme-kit-tidy") != before


def test_workers_together_keep_to_the_connections_allowed_at_one_server(machine):
    lock, open_now, most_open = threading.Lock(), [0], [0]

    def slow_home(_request):
        with lock:
            open_now[0] += 1
            most_open[0] = max(most_open[0], open_now[0])
        time.sleep(0.1)
        with lock:
            open_now[0] -= 1
        return listings.HOME

    settings = {"net.allow": "127.0.0.0/8", "net.host_connections": 1}
    workers = [machine(settings), machine(settings)]
    with HttpServer({f"/{n}": slow_home for n in range(24)}) as host, contextlib.ExitStack() as stack:
        def add_and_work(worker, numbers):
            worker.add(*({"name": f"Agent {n}", "homepage": f"{host.url}/{n}"} for n in numbers))
            return stack.enter_context(running(worker, "refresh"))

        first = add_and_work(workers[0], range(20))
        wait_until(lambda: host.requests)
        second = add_and_work(workers[1], range(20, 24))
        first.wait(PATIENCE_SECONDS), second.wait(PATIENCE_SECONDS)
    assert source(workers[0], "battery")["succeeded"] == 24 and most_open == [1]


def test_a_machine_says_when_its_settings_differ_from_those_published(machine):
    machine().run("publish")
    with machine({"battery.valid_days": 7}).serve("--no-jobs") as site:
        assert "battery.valid_days is 7 here, but 180 in the latest publication" in site.log
