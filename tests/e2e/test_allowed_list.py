"""The list of allowed servers judges only a shortlist, and must still agree with the verdict on every server."""

import itertools
import random
from urllib.parse import urlencode

from support.registry import row
from support.verdicts import HONEST, POISONED, rate, write_policy


def waiver(target):
    return f"[waiver {target}]\nowner = Sam\nreason = Known\nexpires = 2999-01-01\n"


def test_the_list_follows_entries_decisions_and_the_policy(each_database):
    assay, dice, spellings = each_database, random.Random(1), itertools.count()
    numbers = list(range(100, 140))
    assay.add(*(row(f"example.acme/s{number}") for number in numbers), *(
        row(f"example.acme/{name}", remotes=[{"type": "streamable-http", "url": url}]) for name, url in [
            ("ByHost", "https://mcp.one.example:8443/a"), ("ByDomain", "https://a.b.two.example/"),
            ("ByAddress", "https://three.example/mcp/"), ("Waived", "https://four.example/mcp")]),
        row("io.github.acme/scored", repository={"url": "https://github.com/acme/scored", "source": "github"}))
    assay.set("server.rate_limit", 0)

    def servers(site, limit, **query):
        found, cursor = [], ""
        while cursor is not None:
            asked = urlencode({"limit": limit, "cursor": cursor, "n": next(spellings), **query})
            page = site.get(f"/v0.1/servers?{asked}").json()
            found += [(each["server"]["name"], each["_meta"]["local.assay/trust"]["verdict"])
                      for each in page["servers"]]
            cursor = page["metadata"].get("nextCursor")
        return found

    def allow(target):
        return lambda: assay.run("allow", target, "--reason", "Reviewed")

    first, second, third, fourth, *others = (f"example-acme-s{number}" for number in dice.sample(numbers, 8))
    changes = [
        (0, lambda: None),
        (6, lambda: [rate(assay, entry, HONEST) for entry in (first, second, *others, "io-github-acme-scored")]),
        (5, lambda: rate(assay, first, POISONED)),
        (4, lambda: assay.run("hide", second, "--reason", "A duplicate")),
        (5, lambda: assay.run("unhide", second, "--reason", "It is not")),
        (6, lambda: (assay.add(row("example.acme/a")), rate(assay, "example-acme-a", HONEST))),
        (7, allow(f"id:{third}")),
        (8, allow("host:mcp.one.example")),
        (9, allow("*.two.example")),
        (10, allow("https://three.example/mcp")),
        (4, lambda: write_policy(assay, "[require mcp]\nonly_allowed = true\n")),
        (6, lambda: write_policy(assay, "[require]\nonly_allowed = true\n" + waiver(fourth)
                                 + waiver("example.acme/waived"))),
        (11, lambda: write_policy(assay, "[require mcp]\nmin_trust = 0\n")),
        (10, lambda: write_policy(assay, "[require]\nmax_tier = dangerous\n")),
        (10, lambda: write_policy(assay, "")),
    ]
    with assay.serve("--no-jobs") as whole, assay.serve("--no-jobs", "--set", "registry.only_allowed=true") as site:
        for count, change in changes:
            change()
            expected = [each for each in servers(whole, 100) if each[1] == "allow"]
            assert servers(site, 2) == servers(site, 2, search="ACME") == expected
            assert servers(site, 2, search="/by") == [each for each in expected if "/By" in each[0]]
            assert len(expected) == count
