"""A stranger's submission gets signals only from what points back at the domain that they proved."""

import pytest

from support.collecting import REPO, show, values
from support.upstreams import StandIn


@pytest.fixture
def publisher():
    site = StandIn()
    yield site
    site.stop()


@pytest.fixture
def submit(assay, up, publisher):
    def send(**claims):
        domain = publisher.url.removeprefix("http://")
        assay.set("submissions.allow_http", "true")
        with assay.serve("--no-jobs") as site:
            issued = site.get(f"/v1/submissions/nonce?domain={domain}").json()
            publisher.route("GET", "/.well-known/cbc-challenge", lambda request: issued["nonce"])
            proof = {"domain": domain, "nonce": issued["nonce"], "token": issued["token"]}
            listing = {"name": "Mine", "homepage": publisher.url, **claims}
            reply = site.post("/v1/submissions", {**proof, **listing})
        assert reply.status == 201, reply.text
        return reply.json()["id"]

    return send


def known_signals(assay, name):
    assay.run("collect")
    return {signal for signal, value in values(show(assay, name)).items() if value is not None}


def test_a_repository_lends_its_signals_only_while_it_points_back(assay, up, publisher, submit):
    repository = up.github.add(REPO, homepage="https://famous.example/")
    name = submit(repo=REPO)
    assert known_signals(assay, name) == set()
    assert "not confirmed" in assay.run("explain", name).stdout

    repository.homepage = f"{publisher.url}/docs"
    assert "stars" in known_signals(assay, name)
    up.github.fail("500")
    assay.run("collect", status=3)
    assert show(assay, name)["trust"]["score"] is not None

    up.github.mend()
    repository.homepage = None
    assert known_signals(assay, name) == set()
    assert show(assay, name)["trust"]["score"] is None


def test_a_package_speaks_for_a_repository_only_if_built_from_it(assay, up, publisher, submit):
    up.github.add(REPO)
    package = up.add_package("npm", "mine", repo=REPO, homepage=publisher.url)
    name = submit(repo=REPO, npm_package="mine")
    assert known_signals(assay, name) == set()
    package.built_from = REPO
    assert {"stars", "weekly_downloads", "has_provenance"} <= known_signals(assay, name)


def test_one_proven_link_lends_nothing_of_other_projects(assay, up, publisher, submit):
    up.add_package("npm", "mine", homepage=publisher.url, downloads=3)
    up.add_package("pypi", "famous", downloads=9_000_000)
    up.hn.add("Claude Code")
    name = submit(npm_package="mine", pypi_package="famous", hn_search_term="claude code")
    assert known_signals(assay, name) == {"weekly_downloads", "has_provenance"}
    assert values(show(assay, name))["weekly_downloads"] == 3


def test_no_observation_overrules_an_operator(assay, up, publisher, submit):
    repository = up.github.add(REPO)
    name = submit(repo=REPO)
    assay.run("link", name, "--reason", "we spoke")
    assert "stars" in known_signals(assay, name)
    repository.homepage = publisher.url
    assay.run("link", name, "--deny", "--reason", "a takeover")
    assert known_signals(assay, name) == set()
