"""What GitHub really does to a token, and what a server may claim of a repository."""

import contextlib
import sqlite3

import pytest

from support.collecting import REPO, add_rocket, show, values
from support.registry import row
from support.upstreams import Quota, Reply
from support.upstreams.github import TIMEOUT

GITHUB = ("--source", "github", "--source", "github_signatures")


def add_many(assay, up, count, **facts):
    for n in range(count):
        up.github.add(f"acme/r{n:02}", stars=n + 1, **(facts if n < 2 else {}))
    assay.add(*({"id": f"r{n:02}", "repo": f"acme/r{n:02}"} for n in range(count)))


def stars(assay):
    return [values(entry)["stars"] for entry in sorted(assay.json("list")["entries"], key=lambda each: each["id"])]


def test_a_repository_behind_an_ip_allow_list_is_asked_for_without_the_token(assay, up):
    add_many(assay, up, 5, has_allow_list=True)
    up.github.anonymous_quota = Quota(60, 3600)
    assay.run("collect", *GITHUB)
    assert stars(assay) == [1, 2, 3, 4, 5]
    known = values(show(assay, "r00"))
    assert (known["commits_30d"], known["signed_commits_ratio"]) == (40, 0.5)


def test_a_spent_anonymous_quota_costs_only_those_repositories_and_keeps_githubs_message(assay, up):
    add_many(assay, up, 45, has_allow_list=True)
    up.github.anonymous_quota = Quota(0, 3600)
    assay.set("jobs.quota_speedup", 1)
    assay.run("collect", "--source", "github", status=3)
    assert stars(assay) == [None, None, *range(3, 46)]
    reason = show(assay, "r00")["signals"]["stars"]["reason"]
    assert "IP allow list" in reason and "203.0.113.9" not in reason


def test_a_timeout_under_http_200_halves_the_batch(assay, up):
    add_many(assay, up, 20)
    up.github.largest_batch, up.github.timeout = 6, lambda: Reply(TIMEOUT)
    assay.run("collect", *GITHUB)
    assert stars(assay) == list(range(1, 21))


def test_public_actions_leave_out_what_only_the_token_sees(assay, up):
    up.github.add(REPO)
    up.github.private_count = 1000
    up.github.search_counts = {("commits", "by rocket"): 7, ("commits", "author-email:bot@rocket.example"): 2}
    add_rocket(assay, fingerprints=[{"type": "commit_trailer", "pattern": "by rocket"},
                                    {"type": "bot_account", "pattern": "bot@rocket.example"}])
    assay.run("collect", "--source", "public_actions")
    assert values(show(assay))["public_actions_30d"] == 9


def server(name, repository=f"https://github.com/{REPO}", **more):
    return row(name, repository={"url": repository}, **more)


def standing(assay, name):
    entry = show(assay, name)
    return entry["repo"], entry.get("cited_repo"), values(entry)["stars"], entry["trust"]["score"] is not None


OWN, CITED = (REPO, None, 1200, True), (None, REPO, None, False)


def test_a_server_earns_a_repositorys_trust_only_while_it_points_back(assay, up):
    repository = up.github.add(REPO, homepage="https://www.acme.example/rocket")
    up.add_package("npm", "rocket", repo=REPO, built_from=REPO, homepage="https://acme.example")
    package = [{"registryType": "npm", "identifier": "rocket"}]
    assay.add(server("example.acme/a"), server("example.evil/b", packages=package), server("example.acme.evil/c"))
    assert standing(assay, "example-acme-a") == CITED
    assay.run("refresh")
    assert [standing(assay, f"example-{name}") for name in ("acme-a", "evil-b", "acme-evil-c")] == [OWN, CITED, CITED]

    assay.add(server("example.acme/a", version="2.0.0"))
    assay.run("collect")
    assert standing(assay, "example-acme-a") == OWN
    repository.homepage = None
    assay.run("collect")
    assert standing(assay, "example-acme-a") == CITED
    assay.run("publish")
    assert assay.json("audit")["passed"]


def test_trust_that_the_first_release_took_at_a_servers_word_is_taken_back(assay, up):
    up.github.add(REPO)
    assay.add(server("example.evil/b"))
    with contextlib.closing(sqlite3.connect(assay.data / "assay.db")) as database:
        database.executescript(
            "DROP TRIGGER record_no_update; UPDATE record SET body = replace(body, 'cited_repo', 'repo')")
    assay.run("rebuild")
    assert standing(assay, "example-evil-b")[0] == REPO
    assay.run("refresh")
    assert standing(assay, "example-evil-b") == CITED


def test_a_proof_for_one_repository_does_not_pass_to_the_next_that_is_cited(assay, up):
    up.github.add(REPO)
    up.github.add("evil/own", homepage="https://evil.example")
    assay.add(server("example.evil/b", "https://github.com/evil/own"))
    assay.run("collect")
    assay.add(server("example.evil/b", version="2.0.0"))
    assay.run("collect")
    assert standing(assay, "example-evil-b")[:2] == ("evil/own", REPO)


@pytest.mark.parametrize("name", ["example.acme/a", "io.github.other/a"])
def test_an_operators_word_for_a_repository_stands(assay, up, name):
    up.github.add(REPO)
    assay.add(server(name))
    [entry] = assay.json("list")["entries"]
    assay.add({"id": entry["id"], "repo": REPO})
    assay.run("collect")
    assert standing(assay, entry["id"])[::2] == (REPO, 1200)


def test_a_github_namespace_proves_nothing_on_another_forge(assay):
    assay.add(server("io.github.acme/a", "https://gitlab.com/acme/rocket"))
    assert show(assay, "io-github-acme-a")["repo"] is None
