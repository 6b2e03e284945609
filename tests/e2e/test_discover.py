"""Finding entries in lists, in GitHub's search and in listing requests."""

import base64
import re

import pytest

from support.http_server import HttpServer, Reply
from support.program import ROOT
from support.upstreams import Upstreams

LIST = """# Good agents

- [Alpha](https://github.com/acme/alpha) - Plans and acts
- [Alpha again](https://github.com/ACME/Alpha.git) - The same
- [Alpha's docs](https://github.com/acme/alpha/tree/main/docs)
- [Alpha](https://github.com/other/alpha) - A namesake
- [Hosted](https://hosted.example/) - No source
- [Known](https://github.com/acme/known/)
"""


@pytest.fixture
def github(assay):
    with Upstreams() as upstreams:
        assay.settings.update({**upstreams.settings(), "jobs.quota_speedup": 1000})
        upstreams.github.quotas["search"].limit = 1000
        yield upstreams.github


def states(assay):
    entries = assay.json("list", "--all")["entries"]
    return {entry["repo"] or entry["homepage"]: entry["lifecycle"]["state"] for entry in entries}


def counts(result):
    return [result[key] for key in ("added", "updated", "unchanged", "rejected", "duplicates")]


def test_a_list_adds_each_project_once_and_none_in_public(each_database):
    assay = each_database
    assay.add({"id": "ours", "repo": "Acme/Known", "description": "Ours"})
    assert counts(assay.json("discover", "-", stdin=LIST)) == [3, 0, 1, 0, 2]
    assert states(assay) == {
        "Acme/Known": "listed",
        "acme/alpha": "discovered",
        "other/alpha": "discovered",
        "https://hosted.example/": "discovered",
    }
    assert [entry["description"] for entry in assay.json("list")["entries"]] == ["Ours"]
    assert counts(assay.json("discover", "-", stdin=LIST)) == [0, 0, 4, 0, 2]


def test_what_was_rejected_stays_rejected_under_any_name(assay):
    assay.run("discover", "-", stdin=LIST)
    for entry in ("alpha", "hosted"):
        assay.run("state", entry, "rejected", "--reason", "Not an agent")
    other = "- [New name](http://www.github.com/acme/ALPHA)\n- [Also new](https://HOSTED.example)\n"
    assert counts(assay.json("discover", "-", stdin=other)) == [0, 0, 0, 2, 0]


def test_servers_in_one_repository_are_told_apart_by_folder(assay):
    text = """# Awesome MCP servers
- [Time](https://github.com/acme/servers/tree/main/src/time)
- [Clock](https://github.com/acme/servers/blob/master/src/time/README.md)
- [Git](https://github.com/acme/servers/tree/main/src/git)
"""
    found = assay.json("discover", "-", stdin=text)["entries"]
    assert [(entry["id"], entry["kind"]) for entry in found] == [("time", "mcp"), ("git", "mcp")]


def test_a_list_of_skills_mentions_the_known_and_adds_the_rest(assay, tmp_path):
    (tmp_path / "skills" / "pdf").mkdir(parents=True)
    (tmp_path / "skills" / "pdf" / "SKILL.md").write_text("---\nname: pdf\ndescription: Reads PDFs\n---\nGo.")
    assay.run("import", tmp_path / "skills", "--repo", "acme/skills")
    page = tmp_path / "list.md"
    folders = "https://github.com/acme/skills/tree/main"
    page.write_text(f"# Awesome skills\n- [PDF]({folders}/pdf)\n- [Sheets]({folders}/xlsx)\n")
    assert "gained a mention: 1" in assay.run("discover", page).stderr
    entries = assay.json("list", "--all", "--kind", "skill")["entries"]
    assert {entry["name"]: entry["lifecycle"]["state"] for entry in entries} == {
        "pdf": "listed", "Sheets": "discovered",
    }


def test_a_dry_run_and_a_limit_hold_back(assay):
    assert assay.json("discover", "-", "--dry-run", stdin=LIST)["added"] == 4
    assert states(assay) == {}
    assert assay.json("discover", "-", "--limit", 1, stdin=LIST)["added"] == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_saved_page_is_read_in_its_encoding(assay, tmp_path, encoding):
    page = tmp_path / "list.HTML"
    page.write_bytes('<meta charset=latin1>\r\n<li><a href="https://github.com/a/b">Café</a></li>\r\n'.encode(encoding))
    assert [entry["name"] for entry in assay.json("discover", page)["entries"]] == ["Café"]


def test_a_list_is_fetched_from_a_url(assay):
    assay.set("net.allow", "127.0.0.0/8")
    with HttpServer({"/list.md": LIST, "/gone": Reply(404, LIST)}) as server:
        assert "HTTP 404" in assay.run("discover", f"{server.url}/gone", status=3).stderr
        assert assay.json("discover", f"{server.url}/list.md")["added"] == 4


def test_the_address_of_a_repository_stands_for_its_readme(assay, github):
    readme = {"encoding": "base64", "content": base64.encodebytes(LIST.encode()).decode()}
    github.route("GET", "/repos/acme/awesome/readme", lambda request: readme)
    assert assay.json("discover", "https://github.com/acme/awesome")["added"] == 4


def test_a_source_that_makes_no_sense_is_named(assay):
    assert "github:QUERY" in assay.run("discover", "guthub:agents", status=2).stderr
    assert "no http or https link" in assay.run("discover", "-", stdin="Plain words", status=2).stderr
    assert "discover.requests_repo" in assay.run("discover", "requests", status=2).stderr


def test_published_lists_are_read_whole(assay, shared_data):
    for path in sorted((shared_data / "lists").glob("*.md")):
        found = assay.json("discover", path)["entries"]
        repos = {(entry["repo"] or "").lower() for entry in found}
        link = r"https://github.com/([\w.-]+/[\w.-]+?)(?:\.git)?(?:/tree/|/?[)\"#])"
        leading = re.findall(rf'^(?:- \*\*\[[^\]]+\]\(|<div><a href="){link}', path.read_text(), re.M)
        assert len(leading) > 100
        assert {repo.lower() for repo in leading} <= repos
        assert not {"Official Servers", "Community Servers", "Hire Me"} & {entry["name"] for entry in found}
        assert assay.json("discover", path)["added"] == 0


def offer_search(github, stars):
    """One repository for each count of stars; as on GitHub, only the first thousand can be reached."""
    def search(request):
        low, high = re.search(r"stars:(?:>=)?(\d+)(?:\.\.(\d+))?", request.query["q"]).groups()
        hits = [
            {"name": f"r{n}", "full_name": f"o/r{n}", "stargazers_count": count, "archived": n == 0, "disabled": n == 1}
            for n, count in enumerate(stars)
            if int(low) <= count <= int(high or count)
        ]
        page = int(request.query["page"])
        assert page <= 10
        return {"total_count": len(hits), "items": hits[page * 100 - 100:page * 100]}

    github.route("GET", "/search/repositories", search)


def test_a_search_goes_past_the_thousand_that_github_gives(assay, github):
    offer_search(github, [n // 3 for n in range(3300, 0, -1)])
    result = assay.json("discover", "github:topic:agents stars:>=700")
    assert result["added"] == 1199  # of 1,201, one is archived and one disabled
    assert github.asked("/search")[-1].query["q"] == "topic:agents stars:700..767"


def test_a_search_that_breaks_off_keeps_what_it_found(assay, github):
    offer_search(github, [500] * 150)
    github.route("GET", "/search/repositories", lambda request: {} if request.query["page"] == "2" else None)
    result = assay.json("discover", "github", status=3)
    assert result["added"] == 98
    assert "ended early" in result["problems"][0]


def filled_form(**answers):
    """The issue that GitHub makes from the form that is shipped."""
    form = (ROOT / ".github" / "ISSUE_TEMPLATE" / "listing-request.yml").read_text()
    labels = dict(re.findall(r"id: (\w+)\s+attributes:\s+label: (.+)", form))
    assert set(answers) <= set(labels)
    return "\r\n\r\n".join(f"### {labels[key]}\r\n\r\n{answers.get(key, '_No response_')}" for key in labels)


def offer_issues(github, *issues):
    numbered = [{"number": n, **issue} for n, issue in enumerate(issues, 1)]
    github.route("GET", "/repos/acme/registry/issues", lambda request: numbered)


def test_every_answer_of_the_form_reaches_the_candidate(assay, github):
    answers = {
        "name": "Beta", "repo": "acme/beta", "homepage": "https://beta.example/", "category": "Coding",
        "npm_package": "@acme/beta", "pypi_package": "beta",
    }
    body = filled_form(**answers, kind="MCP server", description="One line.\r\nAnother.\r\n### Name\r\nEvil")
    offer_issues(github, {"body": body}, {"body": None}, {})
    assay.run("discover", "requests:acme/registry")
    [entry] = assay.json("list", "--all")["entries"]
    assert {key: entry[key] for key in answers} == answers
    assert (entry["kind"], entry["description"]) == ("mcp", "One line. Another.")
    assert entry["lifecycle"]["state"] == "candidate"


def test_requests_move_only_what_is_new_or_discovered(assay, github):
    assay.add({"id": "ours", "repo": "acme/known"})
    assay.run("discover", "-", stdin=LIST)
    assay.run("state", "hosted", "rejected", "--reason", "Not an agent")
    offer_issues(
        github,
        {"body": filled_form(name="Alpha", repo="https://github.com/acme/alpha")},
        {"body": filled_form(name="Hosted", homepage="https://hosted.example")},
        {"body": filled_form(name="Taken over", repo="acme/known", homepage="https://evil.example")},
        {"body": filled_form(name="Bad", homepage="javascript:alert(1)")},
        {"body": filled_form(name="Pull", repo="acme/pull"), "pull_request": {}},
        {"body": "The site is down"},
        {"body": None},
    )
    done = assay.run("discover", "requests:acme/registry")
    assert "acme/registry#4: Homepage" in done.stderr
    assert states(assay) == {
        "acme/known": "listed",
        "acme/alpha": "candidate",
        "other/alpha": "discovered",
        "https://hosted.example/": "rejected",
    }
    assert assay.json("list")["entries"][0]["homepage"] is None


def test_a_refresh_reads_the_configured_repository(assay, github):
    assay.set("discover.requests_repo", "acme/registry")
    github.add("acme/beta")
    offer_issues(github, {"body": filled_form(name="Beta", repo="acme/beta")})
    assay.run("refresh")
    assert states(assay) == {"acme/beta": "candidate"}
