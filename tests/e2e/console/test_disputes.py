"""Disputes, from a stranger's form to an operator's answer."""

import pytest

from support.console import Person, Script, new_token, post_form

DISPUTE = {"topic": "evidence", "message": "UNCHECKED <b>words</b>\n\x1b[2J", "contact": "UNCHECKED@example.com",
           "evidence_url": "https://example.com/UNCHECKED"}
ROUTE = "/v1/entries/helper/disputes"


def served(assay, **settings):
    assay.add({"name": "Helper", "repo": "example/helper", "stars": 10}, {"name": "Other"})
    for key, value in settings.items():
        assay.set(f"disputes.{key}", value)
    return assay.serve("--no-jobs")


def test_a_dispute_is_answered_without_touching_the_entry_or_showing_its_text(each_database):
    assay = each_database
    with served(assay) as site:
        before = assay.json("show", "helper"), assay.json("history", "helper"), assay.json("events")
        opened = site.post(ROUTE, DISPUTE)
        by_form = post_form(site, "/agents/helper/dispute", **DISPUTE)
        assert (opened.status, by_form.status) == (201, 303)
        assert [each["message"] for each in assay.json("disputes")["disputes"]] == [DISPUTE["message"]] * 2
        assert "\x1b" not in assay.run("disputes").stdout + assay.run("disputes", "show", "1").stdout
        assert "UNCHECKED &lt;b&gt;" in Person(site, new_token(assay)).get("/admin/queues/disputes").text

        assay.run("disputes", "decline", "2", "3", "--reason", "No", status=2)
        assay.run("disputes", "uphold", "1", "--reason", "You are right", "--by", "Ada")
        script = Script(site, new_token(assay, "triage", "--script"))
        assert "Ada has already upheld" in script.act("disputes-decline", 409, numbers=[2, 1], reason="No")["detail"]
        script.act("disputes-decline", numbers=[2], reason="A <copy>")

        status = site.get(opened.headers["Location"])
        page = site.get(by_form.headers["Location"])
        assert (status.json()["status"], status.json()["answer"]) == ("upheld", "You are right")
        assert "A &lt;copy&gt;" in page.text and page.headers["Cache-Control"] == "no-store"
        assert "UNCHECKED" not in opened.text + status.text + page.text + site.get("/agents/helper").text
        assert (assay.json("show", "helper"), assay.json("history", "helper"), assay.json("events")) == before
        assert assay.json("disputes")["disputes"] == [] and len(assay.json("disputes", "--all")["disputes"]) == 2


def test_a_private_entry_is_as_unknown_as_a_missing_one(assay):
    with served(assay) as site:
        receipt = site.post(ROUTE, DISPUTE).json()["receipt"]
        assay.run("hide", "helper", "--reason", "Upheld")
        missing = site.post(ROUTE.replace("helper", "nobody"), DISPUTE)
        assert site.post(ROUTE, DISPUTE).text == missing.text.replace("nobody", "helper")
        assert site.get("/agents/helper/dispute").status == 404
        assert post_form(site, "/agents/helper/dispute", **DISPUTE).status == 404
        for path in (f"/disputes/{receipt}", f"/v1/disputes/{receipt}"):
            assert "helper" not in site.get(path).text.lower()
        assert site.get("/v1/disputes/1").status == 404


def test_a_faulty_dispute_is_refused_with_its_cause_and_the_form_keeps_what_was_typed(assay):
    with served(assay) as site:
        for field, value in [("topic", "mood"), ("message", " "), ("message", "字" * 4001), ("message", 7),
                             ("contact", "x" * 201), ("evidence_url", "javascript:alert(1)"), ("status", "upheld")]:
            refused = site.post(ROUTE, {**DISPUTE, field: value})
            assert refused.status == 400 and field in refused.json()["detail"]
        form = post_form(site, "/agents/helper/dispute", **{**DISPUTE, "evidence_url": "ftp://x"})
        assert form.status == 400 and "UNCHECKED &lt;b&gt;" in form.text
        assert 'value="evidence" required checked' in form.text
        assert post_form(site, "/agents/helper/dispute", {"Origin": "http://other.example"}, **DISPUTE).status == 403
        assert assay.json("disputes")["disputes"] == []
        assert site.post(ROUTE, {"topic": "other", "message": "字" * 4000}).status == 201


@pytest.mark.parametrize("settings, taken, other_entry", [
    ({}, 5, 429), ({"client_limit": 99, "open_limit": 2}, 2, 429), ({"client_limit": 99}, 51, 201),
])
def test_disputes_are_bounded_by_client_in_all_and_by_entry(assay, settings, taken, other_entry):
    with served(assay, **settings) as site:
        assert {site.post(ROUTE, DISPUTE).status for _ in range(taken)} == {201}
        for refused in (site.post(ROUTE, DISPUTE), post_form(site, "/agents/helper/dispute", **DISPUTE)):
            assert refused.status == 429 and int(refused.headers["Retry-After"]) > 0
        assert site.post("/v1/entries/other/disputes", DISPUTE).status == other_entry


def test_a_registry_can_take_no_disputes(assay):
    with served(assay, open_limit=0) as site:
        assert site.post(ROUTE, DISPUTE).status == 403
        assert "takes no disputes" in site.get("/agents/helper/dispute").text
