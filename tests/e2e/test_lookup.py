"""One answer: `assay lookup`, /v1/lookup, and the registry API under the policy."""

import json
from urllib.parse import urlencode

from support.collecting import point_at
from support.publisher import Publisher, allow_local_proofs
from support.registry import row
from support.skill_folders import import_skills
from support.upstreams import Upstreams
from support.verdicts import HONEST, POISONED, ROCKET, codes, rate, write_policy


def ask(site, target, **more):
    reply = site.get("/v1/lookup?" + urlencode({"target": target, **more}))
    assert reply.status == 200, reply.text
    return reply.json()


def gist(answer):
    return answer["verdict"], answer["id"]


def add_servers(assay, *rows):
    assay.run("import", "-", stdin=json.dumps({"servers": rows}))


def test_every_way_to_name_an_entry_finds_it(each_database):
    assay = each_database
    assay.add(ROCKET, {"id": "clock", "name": "Clock", "kind": "mcp", "endpoint": "https://mcp.clock.example/mcp"})
    tools_digest = rate(assay, "clock", HONEST)
    import_skills(assay, "wrap", "fold")
    skill_digest = assay.json("show", "acme-kit-wrap")["heat"]["scan"]["digest"]
    spellings = {
        "rocket": [
            " Rocket\n", "id:rocket", "acme/rocket", "https://github.com/ACME/rocket.git", "github.com/acme/rocket",
            "git@github.com:acme/rocket.git", "https://github.com/acme/rocket/tree/main/docs", "rocket.example",
            "@acme/rocket", "npm:@acme/rocket@^1.2", "pkg:npm/%40acme/rocket@1.2.3?arch=x", "pkg:github/acme/rocket@v1",
            "acme.rocket", "pypi:acme-rocket[cli]==2", "pkg:pypi/acme-rocket@2.0",
            "git+https://github.com/acme/rocket.git@v1",
        ],
        "clock": ["https://user:pw@MCP.clock.example:443/mcp/?key=1", tools_digest, f"sha256:{tools_digest.upper()}"],
        "acme-kit-wrap": [skill_digest, "https://github.com/acme/kit/blob/main/wrap/SKILL.md"],
        None: [
            "rockets", "npm:rocket", "npm:", "pkg:cargo/rocket", "pkg:npm/%ff", "0" * 64, "' OR 1=1 --", "://", "@",
            "https://mcp.clock.example/other", "https://github.com/acme/kit/tree/main/unlisted",
        ],
    }
    with assay.serve("--no-jobs") as site:
        found = {target: ask(site, target)["id"] for targets in spellings.values() for target in targets}
        assert found == {target: name for name, targets in spellings.items() for target in targets}
        answer = ask(site, "rocket", include="entry")
        assert (answer["verdict"], answer["reasons"], answer["evidence"]["age_days"]) == ("allow", [], 0)
        assert answer["entry"] == site.get("/v1/entries/rocket").json()
        assert "signatures" in site.get(answer["attestation_url"].removeprefix(site.url)).json()
        for query in ("", "target=+", "target=" + "a" * 3000, "target=a&kind=plugin", "target=a&include=all"):
            assert site.get(f"/v1/lookup?{query}").status == 400


def test_the_command_exits_by_verdict_and_answers_for_a_time(assay):
    assay.add(ROCKET, {"name": "Bare"})
    assert assay.run("lookup", "rocket").stdout.startswith("allow: rocket (agent, matched by its id)\n")
    assert "no_evidence" in assay.run("lookup", "bare", status=1).stdout
    assert gist(assay.json("lookup", "absent", status=3)) == ("unknown", None)
    assert codes(assay.json("lookup", "rocket", "--as-of", "2099-01-01", status=1)) == ["evidence_stale"]
    assert codes(assay.json("lookup", "rocket", "--as-of", "2001-01-01", status=3)) == ["no_entry"]
    policy = assay.folder / "strict.ini"
    policy.write_text("verification = verified\r\n", encoding="utf-16")
    assert assay.json("lookup", "rocket", "--policy", policy, status=3)["undecided"]
    assay.run("lookup", "rocket", "--policy", assay.folder / "missing.ini", status=2)


def test_delisted_is_denied_without_details_and_other_private_entries_are_unknown(assay):
    assay.add(ROCKET, {"name": "Shy"}, {"name": "Waiting", "listing_status": "candidate"})
    assay.run("state", "rocket", "delisted", "--reason", "A private matter")
    assay.run("hide", "shy", "--reason", "Asked")
    with assay.serve("--no-jobs") as site:
        denied = ask(site, "npm:@acme/rocket", include="entry")
        assert (denied["verdict"], codes(denied)) == ("deny", ["delisted"])
        assert denied["entry"] == {"lifecycle": {"state": "delisted"}} and denied["evidence"]["observed_at"] is None
        assert "rocket" not in json.dumps(denied).lower()
        assert ask(site, "shy", include="entry") == ask(site, "waiting", include="entry") \
            == ask(site, "absent", include="entry")


def test_a_submission_never_masks_the_original(assay):
    assay.add({**ROCKET, "npm_package": "launcher"})
    with allow_local_proofs(assay).serve("--no-jobs") as site, Publisher(site) as publisher:
        assert publisher.submit(name="Launcher", repo="acme/rocket", npm_package="launcher").json()["id"] == "launcher"
        for target in ("launcher", "npm:launcher", "acme/rocket"):
            assert gist(ask(site, target)) == ("allow", "rocket")
        assert ask(site, "launcher")["others"] == ["launcher"]
        assert "lookalike" in codes(ask(site, "id:launcher"))
        assay.run("hide", "rocket", "--reason", "Asked")
        assert gist(ask(site, "launcher")) == ("unknown", None)


def test_a_server_whose_namespace_owns_the_address_answers_for_it(assay):
    claims = {
        "repository": {"url": "https://github.com/acme/clock", "source": "github"},
        "remotes": [{"type": "streamable-http", "url": "https://mcp.clock.example/mcp"}],
    }
    names = ("io.github.acm/clock", "io.github.acme/clock", "example.clock/clock", "io.github.acme/timer")
    add_servers(assay, *(row(name, **claims) for name in names))
    rate(assay, "io-github-acm-clock", POISONED)
    with assay.serve("--no-jobs") as site:
        assert ask(site, "acme/clock")["id"] == "io-github-acme-clock"
        assert ask(site, "https://mcp.clock.example/mcp")["id"] == "example-clock-clock"
        assert gist(ask(site, "io.github.acm/clock")) == ("deny", "io-github-acm-clock")
        rate(assay, "io-github-acme-timer", POISONED)
        assert gist(ask(site, "acme/clock")) == ("deny", "io-github-acme-timer")


def test_a_package_of_another_repository_inherits_no_verdict(assay):
    with Upstreams() as upstreams:
        point_at(assay, upstreams)
        upstreams.github.add("Acme/Rocket")
        upstreams.add_package("npm", "@acme/rocket", repo="someone/else", downloads=7)
        upstreams.add_package("pypi", "acme-rocket", repo="Acme/Rocket", downloads=7)
        assay.add(ROCKET)
        assay.run("collect")
    answer = assay.json("lookup", "npm:@acme/rocket", status=3)
    assert (gist(answer), codes(answer)) == (("unknown", None), ["package_not_its_own"])
    assert assay.json("lookup", "pypi:acme-rocket", status=None)["id"] == "rocket"


def test_the_operators_policy_applies_at_once_and_a_faulty_one_allows_nothing(assay):
    assay.add(ROCKET)
    with assay.serve("--no-jobs") as site:
        assert "uses the" in site.get("/methodology").text.split("Allow, review or deny")[-1]
        write_policy(assay, "min_grade = A")
        assert codes(ask(site, "rocket")) == ["grade_low"]
        assert "waivers of its own" in site.get("/methodology").text
        write_policy(assay, "min_grade = A\n[waiver rocket]\nowner = Ada\nreason = Ours\nexpires = 2099-01-01")
        waived = ask(site, "rocket")
        assert (waived["verdict"], waived["reasons"][0]["waiver"]) == ("allow", {"expires_at": "2099-01-02T00:00:00Z"})
        write_policy(assay, "min_grade = Z")
        assert site.get("/v1/lookup?target=rocket").status == site.get("/v0.1/servers").status == 503
        assert "assay-policy.ini, line 1: min_grade must be one of" in site.log
    assert "line 1" in assay.run("lookup", "rocket", status=2).stderr


def test_the_registry_api_carries_the_verdict_and_can_serve_only_what_is_allowed(assay):
    names = [f"com.acme/s{number:03}" for number in range(230)]
    add_servers(assay, *map(row, names), row(names[1], "0.9.0", latest=False))
    for number, tools in ((0, POISONED), (1, HONEST), (2, HONEST), (229, HONEST)):
        rate(assay, f"com-acme-s{number:03}", tools)
    with assay.serve("--no-jobs") as site:
        rows = site.get("/v0.1/servers?limit=5").json()["servers"]
        assert [each["_meta"]["local.assay/trust"]["verdict"] for each in rows] == ["deny", *["allow"] * 3, "review"]

    assay.set("registry.only_allowed", "true")
    with assay.serve("--no-jobs") as site:
        first = site.get("/v0.1/servers?limit=2").json()
        last = site.get("/v0.1/servers?" + urlencode({"limit": 2, "cursor": first["metadata"]["nextCursor"]})).json()
        assert [each["server"]["name"] for each in first["servers"] + last["servers"]] == [*names[1:3], names[229]]
        assert "nextCursor" not in last["metadata"]
        paths = ("s000/versions", "s000/versions/1.0.0", "s003/versions/latest", "s001/versions/0.9.0", "s001/versions")
        assert [site.get(f"/v0.1/servers/com.acme%2F{path}").status for path in paths] == [404, 404, 404, 404, 200]
