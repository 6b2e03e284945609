"""Repositories: their signals, warnings, renames and deletions, by GraphQL and by REST."""

import pytest

from support.collecting import REPO, add_rocket, show, values, wait_for_the_next_second, warnings
from support.upstreams import TOKEN, Quota, Reply, StandIn, days_ago

GITHUB_ONLY = ("--source", "github", "--source", "github_signatures")
either = pytest.mark.usefixtures("either_api")


def collect(assay, *words, status=0):
    return assay.json("collect", *GITHUB_ONLY, *words, status=status)


def add_many(assay, up, count):
    for n in range(count):
        up.github.add(f"acme/r{n:03}", stars=n + 1)
    assay.add(*({"id": f"r{n:03}", "repo": f"acme/r{n:03}"} for n in range(count)))


def stars_by_id(assay):
    return {entry["id"]: values(entry)["stars"] for entry in assay.json("list")["entries"]}


def core_queries(up):
    return [request for request in up.github.asked("/graphql") if b"latest:" not in request.body]


@either
def test_both_apis_give_the_same_signals(assay, up):
    repository = up.github.add(REPO, stars=5_000_000_000, forks=9, commits_30d=321, signed=25)
    add_rocket(assay)
    collect(assay)
    entry = show(assay)
    known = {name: value for name, value in values(entry).items() if value is not None}
    assert known == {
        "stars": 5_000_000_000,
        "forks": 9,
        "pushed_at": repository.pushed_at,
        "commits_30d": 321,
        "license": "MIT",
        "archived": False,
        "signed_commits_ratio": 0.25,
        "repo_gone": False,
    }
    assert entry["signals"]["stars"]["source"] == "github"


@either
def test_an_empty_repository_has_zero_commits_and_no_ratio(assay, up):
    up.github.add(REPO, commits=0, pushed_at=None)
    add_rocket(assay)
    collect(assay)
    signals = show(assay)["signals"]
    assert signals["commits_30d"]["value"] == 0
    for name in ("pushed_at", "signed_commits_ratio"):
        assert (signals[name]["value"], signals[name]["outcome"]) == (None, "absent")


@either
def test_warnings_are_raised_and_cleared_by_what_is_observed(assay, up):
    repository = up.github.add(REPO, license=None, archived=True, pushed_at=days_ago(400))
    add_rocket(assay)
    collect(assay)
    assert warnings(show(assay)) == ["4.1.1", "4.2.1", "5.1"]
    assert show(assay)["lifecycle"]["state"] == "warning"

    repository.license, repository.archived, repository.pushed_at = "NOASSERTION", False, days_ago(1)
    collect(assay)
    assert show(assay)["lifecycle"]["state"] == "listed"


@either
def test_a_deleted_repository_is_warned_of_and_keeps_what_was_seen(assay, up):
    repository = up.github.add(REPO)
    add_rocket(assay)
    collect(assay)
    up.github.delete(REPO)
    collect(assay)
    entry = show(assay)
    assert warnings(entry) == ["5.4"]
    assert (values(entry)["stars"], entry["signals"]["stars"]["outcome"]) == (1200, "absent")

    up.github.repositories[REPO.lower()] = repository
    collect(assay)
    assert warnings(show(assay)) == []


@pytest.mark.parametrize("status", [451, 403])
def test_a_blocked_repository_is_not_public(assay, up, status):
    del assay.env["GITHUB_TOKEN"]
    up.github.add(REPO, blocked=status)
    add_rocket(assay)
    collect(assay)
    assert warnings(show(assay)) == ["5.4"]


@either
def test_nothing_else_is_taken_for_a_deletion(assay, up):
    add_rocket(assay, stars=7)
    for reply in [
        Reply("<html>No such page</html>", 404),
        Reply({"message": "Resource not accessible"}, 403),
        Reply({}, 202),
        Reply({"data": {"r0": None}}),
        Reply({"data": {"r0": None}, "errors": [{"type": "INTERNAL", "path": ["r0"]}]}),
        Reply({"data": None, "errors": [{"type": "NOT_FOUND"}]}),
    ]:
        up.github.fail(reply, times=1)
        assay.run("collect", "--source", "github", status=3)
        entry = show(assay)
        assert (warnings(entry), values(entry)["stars"]) == ([], 7), reply


def test_a_private_repository_that_the_token_can_see_is_not_published(assay, up):
    add_rocket(assay)
    up.github.fail(Reply({"data": {"r0": {"stargazerCount": 3, "isPrivate": True}}}))
    collect(assay)
    assert (warnings(show(assay)), values(show(assay))["stars"]) == (["5.4"], None)


@either
def test_a_renamed_repository_stays_one_entry_under_both_names(assay, up):
    up.github.add(REPO)
    add_rocket(assay)
    collect(assay)
    up.github.rename(REPO, "orbit/rocket")
    collect(assay)
    entry = show(assay, f"https://github.com/{REPO.upper()}.git")
    assert (entry["id"], entry["repo"], values(entry)["stars"]) == ("rocket", "orbit/rocket", 1200)

    for spelling in (REPO, f"git@github.com:{REPO.lower()}.git", "https://github.com/orbit/rocket.git"):
        assert assay.add({"name": "Rocket by another name", "repo": spelling})["added"] == 0
        assert [entry["repo"] for entry in assay.json("list", "--all")["entries"]] == ["orbit/rocket"]


def test_two_entries_that_a_rename_shows_to_be_one_are_merged(assay, up):
    up.github.add(REPO)
    up.github.rename(REPO, "orbit/rocket")
    assay.add({"id": "first", "repo": "orbit/rocket"}, {"id": "second", "repo": REPO})
    collect(assay)
    assert list(stars_by_id(assay)) == ["first"]
    assert show(assay, REPO)["id"] == "first"
    with assay.serve("--no-jobs") as site:
        moved = site.get("/agents/second")
        assert (moved.status, moved.headers["Location"]) == (301, "/agents/first")


def test_a_delisted_repository_does_not_return_under_a_new_name(assay, up):
    up.github.add(REPO)
    up.github.rename(REPO, "orbit/rocket")
    assay.add({"id": "banned", "repo": "orbit/rocket"}, {"id": "again", "repo": REPO})
    assay.run("state", "banned", "delisted", "--reason", "malware")
    collect(assay)
    assert stars_by_id(assay) == {}


def test_servers_that_share_a_repository_are_asked_about_once_and_stay_apart(assay, up):
    up.github.add(REPO)
    up.github.rename(REPO, "orbit/rocket")
    assay.add(*({"id": name, "kind": "mcp", "repo": REPO} for name in "abc"))
    collect(assay)
    assert stars_by_id(assay) == {"a": 1200, "b": 1200, "c": 1200}
    assert [request.body.count(b"repository(") for request in core_queries(up)] == [1]


@either
def test_a_newcomer_under_an_old_name_inherits_nothing(assay, up):
    up.github.add(REPO)
    add_rocket(assay)
    collect(assay)
    up.github.rename(REPO, "orbit/rocket")
    up.github.add(REPO, stars=1)
    collect(assay)
    assert (show(assay)["repo"], values(show(assay))["stars"]) == ("orbit/rocket", 1200)


def test_a_repository_made_anew_counts_only_once_adopted(assay, up):
    up.github.add(REPO)
    add_rocket(assay)
    collect(assay)
    up.github.add(REPO, stars=1)
    collect(assay)
    assert warnings(show(assay)) == ["5.4"]
    assert "another has taken its name" in show(assay)["signals"]["stars"]["reason"]
    collect(assay, "rocket", "--adopt")
    assert (warnings(show(assay)), values(show(assay))["stars"]) == ([], 1)


def test_repositories_are_asked_about_twenty_at_a_time(assay, up):
    add_many(assay, up, 60)
    collect(assay)
    assert len(core_queries(up)) == 3
    assert stars_by_id(assay) == {f"r{n:03}": n + 1 for n in range(60)}


def test_a_partial_error_costs_only_the_repository_that_it_names(assay, up):
    add_many(assay, up, 5)
    collect(assay)
    up.github.repositories["acme/r001"].too_heavy = True
    up.github.delete("acme/r003")
    up.github.repositories["acme/r004"].stars = 99
    result = assay.json("collect", "--source", "github", status=3)
    assert [problem["subject"] for problem in result["problems"]] == ["r001"]
    assert stars_by_id(assay) == {"r000": 1, "r001": 2, "r002": 3, "r003": 4, "r004": 99}
    assert (warnings(show(assay, "r001")), warnings(show(assay, "r003"))) == ([], ["5.4"])


def test_a_batch_that_times_out_is_asked_again_in_smaller_ones(assay, up):
    add_many(assay, up, 45)
    up.github.largest_batch = 6
    collect(assay)
    assert None not in stars_by_id(assay).values()


def test_an_outage_is_not_met_with_ever_more_requests(assay, up):
    add_many(assay, up, 100)
    up.github.fail("502")
    assert assay.json("collect", "--source", "github", status=3)["failed"] == 100
    assert len(up.github.requests) <= 10


def test_signatures_are_counted_again_only_after_a_push(assay, up):
    repository = up.github.add(REPO, signed=10)
    add_rocket(assay)
    collect(assay)
    collect(assay)
    assert len(up.github.requests) - len(core_queries(up)) == 1
    repository.signed, repository.pushed_at = 90, days_ago(1)
    collect(assay)
    assert values(show(assay))["signed_commits_ratio"] == 0.9


def test_without_a_token_an_unchanged_repository_is_answered_by_304(assay, up):
    del assay.env["GITHUB_TOKEN"]
    repository = up.github.add(REPO)
    add_rocket(assay)
    collect(assay)
    repository.commits_30d = 1
    collect(assay)
    assert [request.status for request in up.github.asked(f"{REPO}$")] == [200, 304]
    assert (values(show(assay))["stars"], values(show(assay))["commits_30d"]) == (1200, 1)


def test_a_spent_quota_postpones_the_rest_without_exceeding_it(assay, up, either_api):
    assay.set("jobs.quota_speedup", 1)
    add_many(assay, up, 45)
    up.github.quotas.update(graphql=Quota(1, 3600), core=Quota(40, 3600))
    result = assay.json("collect", "--source", "github", status=3)
    assert (result["done"], result["failed"], result["postponed"]) == (20, 0, 25)
    assert up.github.quotas_exceeded() == 0


def test_a_count_that_the_quota_cut_off_does_not_get_a_new_date(assay, up):
    del assay.env["GITHUB_TOKEN"]
    up.github.quotas["core"] = Quota(3, 3600)
    up.github.add(REPO)
    add_rocket(assay)
    assay.run("collect", "--source", "github")
    wait_for_the_next_second()
    assay.run("collect", "--source", "github", status=3)
    signals = show(assay)["signals"]
    assert signals["commits_30d"]["observed_at"] < signals["stars"]["observed_at"]


@pytest.mark.parametrize(
    "refusal",
    [
        Reply({"errors": [{"type": "RATE_LIMITED"}]}, 200, {"Retry-After": 3600}),
        Reply({"message": "You have exceeded a secondary rate limit"}, 403),
        Reply({"message": "You have exceeded a secondary rate limit"}, 200),
    ],
)
def test_after_a_refusal_github_is_left_alone(assay, up, refusal):
    assay.set("jobs.quota_speedup", 1)
    add_many(assay, up, 45)
    up.github.fail(refusal)
    assert collect(assay, status=3)["done"] == 0
    assert len(up.github.requests) == 1


def test_a_short_refusal_is_waited_out(assay, up):
    add_many(assay, up, 3)
    up.github.fail(Reply({"message": "secondary rate limit"}, 403, {"Retry-After": 1}), times=1)
    collect(assay)
    assert stars_by_id(assay) == {"r000": 1, "r001": 2, "r002": 3}


def test_a_refused_token_is_named_as_our_fault(assay, up):
    add_rocket(assay, stars=7)
    done = assay.run("collect", *GITHUB_ONLY, env={"GITHUB_TOKEN": "ghp_expired"}, status=3)
    assert "GitHub refused GITHUB_TOKEN" in done.stderr and "ghp_expired" not in done.stderr
    stars = show(assay)["signals"]["stars"]
    assert (stars["value"], stars["outcome"]) == (7, "error")


def test_a_token_with_a_line_break_after_it_works(assay, up):
    up.github.add(REPO)
    add_rocket(assay)
    assay.run("collect", *GITHUB_ONLY, env={"GITHUB_TOKEN": f"{TOKEN}\r\n"})
    assert values(show(assay))["stars"] == 1200


def test_the_token_does_not_follow_a_redirect_to_another_host(assay, up):
    elsewhere = StandIn()
    add_rocket(assay)
    up.github.fail(Reply({}, 307, {"Location": f"{elsewhere.url}/graphql"}))
    collect(assay, status=3)
    elsewhere.stop()
    assert {request.headers["Authorization"] for request in elsewhere.requests} == {None}
