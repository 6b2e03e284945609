"""The list of allowed servers remembers refusals, and must still follow every change."""

import itertools
import random
from urllib.parse import urlencode

from support.registry import row
from support.verdicts import HONEST, POISONED, rate, write_policy


def test_the_list_follows_entries_decisions_and_the_policy(each_database):
    assay, dice, spellings = each_database, random.Random(1), itertools.count()
    numbers = list(range(100, 400))
    assay.add(*(row(f"example.acme/s{number}") for number in numbers))
    assay.set("registry.only_allowed", "true")
    assay.set("server.rate_limit", 0)

    def listed(**query):
        names, cursor = [], ""
        while cursor is not None:
            page = site.get("/v0.1/servers?" + urlencode({"limit": 2, "cursor": cursor, "n": next(spellings), **query}))
            names += [each["server"]["name"] for each in page.json()["servers"]]
            cursor = page.json()["metadata"].get("nextCursor")
        return names

    first, second, third, *others = (f"example-acme-s{number}" for number in dice.sample(numbers, 7))
    changes = [
        (0, lambda: None),
        (6, lambda: [rate(assay, entry, HONEST) for entry in (first, second, *others)]),
        (5, lambda: rate(assay, first, POISONED)),
        (4, lambda: assay.run("hide", second, "--reason", "A duplicate")),
        (5, lambda: assay.run("unhide", second, "--reason", "It is not")),
        (6, lambda: (assay.add(row("example.acme/a")), rate(assay, "example-acme-a", HONEST))),
        (7, lambda: assay.run("allow", f"id:{third}", "--reason", "Reviewed")),
        (1, lambda: write_policy(assay, "[require mcp]\nonly_allowed = true\n")),
        (7, lambda: write_policy(assay, "")),
    ]
    with assay.serve("--no-jobs") as site:
        for count, change in changes:
            change()
            # A search remembers nothing.
            expected = listed(search="acme")
            assert len(expected) == count and listed() == listed() == expected
