"""Scorecard, Hacker News and public actions."""

from support.collecting import REPO, add_rocket, show, values
from support.upstreams import Reply


def scorecard(assay):
    signal = show(assay)["signals"]["scorecard_score"]
    return signal["value"], signal["source"], signal["outcome"]


def test_scorecard_is_asked_in_githubs_own_spelling_and_its_checks_are_shown(assay, up):
    up.github.add(REPO)
    up.scorecard.scores[REPO] = 6.4
    assay.add({"id": "rocket", "repo": REPO.lower()})
    assay.run("collect")
    assert scorecard(assay) == (6.4, "scorecard", "ok")
    checks = {check["name"]: check["score"] for check in show(assay)["openssf"]["checks"]}
    assert checks == {"Maintained": 10, "Packaging": None}
    assert "Packaging: inconclusive" in assay.run("explain", "rocket").stdout


def test_a_score_of_minus_one_is_never_a_zero(assay, up):
    up.github.add(REPO)
    add_rocket(assay)
    for given, shown in [(-1, None), (0, 0), (7.5, 7.5), (-1, 7.5)]:
        up.scorecard.scores[REPO] = given
        assay.run("collect")
        assert scorecard(assay)[0] == shown


def test_depsdev_serves_when_scorecard_has_no_result(assay, up):
    up.github.add(REPO)
    add_rocket(assay)
    up.depsdev.scorecards[REPO.lower()] = None
    assay.run("collect")
    assert scorecard(assay) == (None, "scorecard", "absent")
    up.depsdev.scorecards[REPO.lower()] = 5.5
    assay.run("collect")
    assert scorecard(assay) == (5.5, "depsdev", "ok")
    up.depsdev.fail("500")
    assay.run("collect", status=3)
    assert scorecard(assay) == (5.5, "depsdev", "unavailable")


def test_depsdev_fills_in_during_an_outage_but_displaces_nothing_newer(assay, up):
    up.github.add(REPO)
    add_rocket(assay)
    up.scorecard.scores[REPO], up.depsdev.scorecards[REPO.lower()] = 6.4, 5.5
    up.scorecard.fail("500", times=1)
    assay.run("collect", status=3)
    assert scorecard(assay) == (5.5, "depsdev", "ok")
    assay.run("collect")
    up.scorecard.fail("500")
    assay.run("collect", status=3)
    assert scorecard(assay) == (6.4, "scorecard", "unavailable")


def test_mentions_are_matched_by_exact_phrase_or_by_address(assay, up):
    for title in ("Goose migration season", "Gooseberries", "How to continue", "A continued fraction"):
        up.hn.add(title, "https://example.org/")
    up.hn.add("An agent", "https://github.com/block/goose")
    up.hn.add("Its release", "https://github.com/Block/Goose/releases/1")
    up.hn.add("Another project", "https://github.com/block/goose-extras")
    up.hn.add("Long ago", "https://github.com/block/goose", days_ago=31)
    up.hn.add("Continue dev ships")
    up.hn.add("Continue developing")
    assay.add(
        {"name": "Goose", "repo": "block/goose"},
        {"name": "Continue", "repo": "continuedev/continue", "hn_search_term": '"continue dev"'},
        {"name": "Season", "homepage": "https://example.org/"},
    )
    assay.run("collect", "--source", "hn")
    found = {entry["id"]: values(entry)["hn_mentions_30d"] for entry in assay.json("list")["entries"]}
    assert found == {"goose": 2, "continue": 1, "season": None}


def test_public_actions_add_up_each_fingerprint_outside_the_agents_own_repository(assay, up):
    up.github.add(REPO)
    up.github.search_counts = {
        ("commits", '"Co-authored-by: rocket" committer-date:>'): 100,
        ("issues", '"Made with  Rocket " in:body is:pull-request created:>'): 20,
        ("commits", "author:rocket[bot] "): 3,
    }
    fingerprints = [
        {"type": "commit_trailer", "pattern": "Co-authored-by: rocket"},
        {"type": "pr_body", "pattern": 'Made with "Rocket"', "search_endpoint": "pulls"},
        {"type": "bot_account", "pattern": "rocket[bot]"},
    ]
    add_rocket(assay, fingerprints=fingerprints)
    assay.run("collect")
    assert values(show(assay))["public_actions_30d"] == 123
    assert all(request.query["q"].endswith(f" -repo:{REPO}") for request in up.github.asked("/search/"))


def test_a_search_that_timed_out_does_not_lower_the_count(assay, up):
    up.github.search_counts["commits", "rocket"] = 4
    up.github.search_incomplete = True
    add_rocket(assay, fingerprints="rocket", public_actions_30d=50)
    assay.run("collect", "--source", "public_actions", status=3)
    assert values(show(assay))["public_actions_30d"] == 50


def test_odd_characters_in_a_story_do_not_spoil_the_count(assay, up):
    up.hn.fail(Reply(b'{"nbHits": 3, "hits": [{"title": "\\u0000 \\ud83d \xff", "url": null, "url": null}]}'))
    add_rocket(assay)
    assay.run("collect", "--source", "hn")
    assert values(show(assay))["hn_mentions_30d"] == 3
