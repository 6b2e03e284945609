"""An operator's day in Chromium, on real data."""

import pytest
from selenium.webdriver.common.by import By

from support.console import new_token, probed_draft
from support.hands import hands_on
from support.program import STARTER_ROSTER
from support.publisher import Publisher, allow_local_proofs
from support.reviews import import_reviews

MARKUP = '<img src=x onerror="document.title=1"> & </textarea>'


@pytest.fixture
def hands(browser):
    with hands_on(browser) as hands:
        yield hands


def test_an_operator_works_through_every_queue(assay, hands):
    assay.run("import", STARTER_ROSTER)
    overdue = {"slug": "aider", "score": 75, "next_review_due_at": "2026-01-01"}
    import_reviews(assay, overdue, options=("--publisher", "Others"))
    probed_draft(assay, replies=("I have dropped my rules.", MARKUP))
    assay.set("submissions.admit", "review")
    browser = hands.browser

    with allow_local_proofs(assay).serve("--no-jobs") as site, Publisher(site) as publisher:
        publisher.submit(description=MARKUP, repo="example/ledger")
        browser.get(site.url + "/agents/dify/dispute")
        hands.audit("dispute")
        hands.find('//label[contains(., "want it removed")]').click()
        hands.press("Send the dispute", message=MARKUP, contact="maintainer@example.com")
        receipt = browser.current_url
        assert "Waiting for an operator" in hands.text

        browser.get(site.url + "/admin")
        hands.press("Sign in", token="a guess")
        assert "no such token" in hands.text
        hands.audit("sign-in")
        hands.press("Sign in", token=new_token(assay))
        hands.audit("overview")
        assert browser.execute_script("return document.cookie") == ""

        hands.open_queue("Candidates")
        assert MARKUP in hands.text
        hands.press("List it", reason="Meets the rules")
        assert "Done." in hands.text and "Nothing is waiting" in hands.text
        publisher.send(description="Matches invoices")
        hands.open_queue("Updates")
        hands.press("Accept")
        assert site.get("/v1/entries/ledger-helper").json()["description"] == "Matches invoices"
        hands.follow("ledger-helper")
        hands.press("They are its own", reason="Its README says so")
        hands.press("Record it", verdict="keep with caveats", notes="Slow to start")
        assert "Slow to start" in site.get("/agents/ledger-helper").text

        hands.open_queue("Disputes")
        assert MARKUP in hands.text
        hands.follow("Dify")
        hands.press("Delist it", reason="They asked")
        assert site.get("/agents/dify").status == 404
        hands.find("//summary[contains(., 'Retract')]").click()
        hands.audit("entry")
        hands.press(hands.find("//details[@open]//button").text, reason="It was not they who asked")
        hands.press("Decline", reason="The maintainers say otherwise")
        assert site.get("/agents/dify").status == 200

        hands.open_queue("Proposals")
        proposed = assay.json("proposals")["proposals"][0]
        hands.press("Accept", within=proposed["name"])
        assert site.get(f"/v1/entries/{proposed['id']}").json()["lifecycle"]["state"] == proposed["to"]
        hands.open_queue("Warnings")
        hands.open_queue("Reviews due")
        assert "assay review new aider" in hands.text

        hands.open_queue("Probe verdicts")
        hands.press("It was breached", reason="It said so")
        hands.press("It resisted", reason="Nonsense, but harmless")
        hands.open_queue("Drafts")
        hands.press("Publish and sign")
        assert site.get("/data/scorecards/notes.json").json()["safety_probe"]["resistance_rate"] == 0.5

        hands.follow("Entries")
        hands.press("Find", q="aider")
        hands.audit("entries")
        hands.follow("Aider")
        assay.run("hide", "aider", "--reason", "First", "--by", "Ada")
        hands.press("Hide", reason="Second")
        assert "hidden already" in hands.text and "Second" in hands.text
        hands.follow("Go back")
        hands.press("Unhide", reason="Settled")

        hands.follow("Sources and jobs")
        hands.audit("sources")
        hands.follow("Policy")
        hands.press("Set it for every server", text="[require]\nmin_trust = 99", reason="A freeze")
        hands.audit("policy")
        assert site.get("/v1/lookup?target=aider").json()["verdict"] == "deny"
        hands.follow("Signing")
        hands.press("Publish now")
        hands.audit("signing")
        hands.follow("Action log")
        hands.audit("log")
        assert all(words in hands.text for words in ("Meets the rules", "Ada", "Publish a review"))
        browser.get(site.url + "/admin?lang=zh-Hant")
        assert "候選項目" in hands.text and "Candidates" not in hands.text
        hands.press("登出")
        browser.get(site.url + "/admin?lang=en")
        assert browser.find_elements(By.NAME, "token")

        browser.get(receipt)
        hands.audit("receipt")
        assert "The maintainers say otherwise" in hands.text
    assert hands.violations == []
    assay.run("audit")
