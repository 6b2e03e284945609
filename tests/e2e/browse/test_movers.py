"""Movers, sparklines and the log of changes."""

import re

from support.pages import days_ago, ids_on, pages_from, row_of, words_of
from support.program import ROOT


def seen(name, days, **evidence):
    return {"repo": f"o/{name}", "observed_at": days_ago(days), **evidence}


def movers(site, query=""):
    rose, fell = site.get(f"/movers{query}").text.split('id="fell"')
    return ids_on(rose), ids_on(fell)


def heights(page, entry):
    line = re.search(r'<polyline points="([^"]+)"', row_of(page, entry))
    return line and [int(point.split(",")[1]) for point in line[1].split()]


def test_movers_and_sparklines_show_real_recent_moves_only(each_database):
    assay = each_database
    assay.add(
        seen("climber", 70, stars=0), seen("climber", 40, stars=9), seen("climber", 9, stars=999),
        seen("climber", 1, stars=99999),
        seen("walker", 9, stars=9, kind="mcp", id="walker"), seen("walker", 1, stars=99, kind="mcp", id="walker"),
        seen("faller", 9, scorecard_score=9), seen("faller", 1, scorecard_score=4),
        seen("drifter", 9, stars=1000), seen("drifter", 1, stars=1500),
        seen("returner", 9, stars=9), seen("returner", 5, stars=9999), seen("returner", 1, stars=9),
        seen("veteran", 90, stars=9), seen("veteran", 60, stars=9999),
        seen("newcomer", 9, stars=9), seen("newcomer", 1, scorecard_score=10),
    )
    with assay.serve("--no-jobs") as site:
        assert movers(site) == (["climber", "walker"], ["faller"])
        assert movers(site, "?kind=mcp") == (["walker"], [])
        page, board = site.get("/movers"), site.get("/")
        assert "+9.6" in row_of(page, "climber") and "−11.0" in row_of(page, "faller")

        assert heights(board, "climber") == [20, 16, 8, 0] and "from 6.0 to 18.0" in row_of(board, "climber")
        assert heights(board, "faller") == [0, 20]
        assert max(heights(board, "drifter")) - min(heights(board, "drifter")) <= 1
        assert heights(board, "newcomer") is None

        assay.run("retract", assay.json("history", "faller")["history"][-1]["row"], "--reason", "misread")
        assay.add({"id": "climber", "repo": "o/another"})
        assay.add({"id": "climber", "repo": "o/another", "stars": 1})
        assert movers(site) == (["walker"], []) and heights(site.get("/"), "climber") is None


def test_a_move_is_not_measured_from_a_figure_that_is_months_old(each_database):
    each_database.add(
        seen("sleeper", 210, stars=9), seen("sleeper", 1, stars=9999),
        seen("watched", 210, stars=9), seen("watched", 33, stars=9), seen("watched", 1, stars=9999),
    )
    with each_database.serve("--no-jobs") as site:
        assert movers(site) == (["watched"], [])


def test_the_log_gives_each_change_once_newest_first(each_database):
    tools = [f"tool-{number:03}" for number in range(105)]
    each_database.add(*({"repo": f"acme/{name}"} for name in tools))
    each_database.run("state", "tool-007", "legacy", "--reason", "confidential")
    with each_database.serve("--no-jobs") as site:
        pages = list(pages_from(site, "/changes"))
        assert [entry for page in pages for entry in ids_on(page)] == ["tool-007", *reversed(tools)]
        assert words_of(row_of(pages[0], "tool-007")).endswith("It was marked as no longer maintained")
        assert "confidential" not in pages[0].text
        assert ids_on(site.get("/changes?event=state_changed")) == ["tool-007"]
        assert sum(len(ids_on(page)) for page in pages_from(site, "/changes?event=added")) == len(tools)

        kinds = re.search(r"event_kinds\[\] = \{(.*?)\}", (ROOT / "src/rules/axis.c").read_text(), re.DOTALL)[1]
        assert set(re.findall(r'<option value="(\w+)"', pages[0].text)) == set(re.findall(r'"(\w+)"', kinds))
