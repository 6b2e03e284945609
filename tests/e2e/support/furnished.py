"""A small registry with something of everything in it, and the answers that it gives."""

import json

from . import registry, reviews, skill_folders, verdicts

ENTRIES = [
    verdicts.ROCKET,
    {"id": "quill", "name": "Quill", "description": 'Plans "quoted" work, with a back\\slash, {braces} and NULL'},
    {"id": "ledger", "name": "帳本", "homepage": "https://ledger.example", "description": "整理發票的代理"},
    {"id": "clock", "name": "Clock", "kind": "mcp", "npm_package": "@acme/clock"},
    {"id": "shade", "name": "Shade"},
]

QUESTIONS = [
    "list --all", "list --sort health", "search quoted", "search 發票", "search acme", "show rocket", "show clock",
    "show acme-kit-tidy",  "history rocket", "history shade", "events", "lookup rocket",
    "lookup @acme/clock", "drift clock", "rank", "review show notes", "review versions notes", "review queue",
    "webhook list", "attestation key", "diff rocket",
]
PATHS = [
    "/v1/publications", "/v1/publications/2", "/v1/rankings", "/v0.1/servers", "/skills/acme-kit-tidy.zip",
    "/data/scorecards/notes.json",  "/v1/attestations/keys",
]


def furnish(assay):
    assay.add(*ENTRIES)
    assay.run("import", "-", stdin=json.dumps({"servers": [registry.row("example.acme/weather")]}))
    verdicts.rate(assay, "clock", verdicts.HONEST)
    skill_folders.go_live(assay, "tidy", "wrap")

    assay.add({**verdicts.ROCKET, "stars": 12})
    verdicts.rate(assay, "clock", verdicts.POISONED)
    assay.run("hide", "shade", "--reason", "A duplicate")
    assay.run("tested", "rocket", "keep", "--notes", "It flew")
    reviews.start_draft(assay, "notes", score=80.5)
    assay.run("review", "attach", "notes", reviews.write_png(assay.folder / "shot.png"))
    assay.run("review", "publish", "notes")
    reviews.start_draft(assay, "quill")
    assay.run("attestation", "rotate")
    assay.run("refresh")

    assay.run("webhook", "add", "https://alerts.example/assay", "--event", "state_changed")
    verdicts.write_policy(assay, "[require agent]\nmin_trust = 99\n")
    (assay.data / "review-weights.json").write_text('{"install": 2}')
    (assay.data / "assay.ini").write_text("site.name = Furnished\nranking.min_entries = 2\n")
    assay.settings.clear()


def answers(assay, moment):
    """What the commands say, as at one moment."""
    def ask(question):
        words = question.split()
        is_dated = words[0] not in ("webhook", "attestation")
        reply = assay.run("--json", *words, *(("--as-of", moment) if is_dated else ()), status=None)
        assert reply.returncode in (0, 1), reply.stderr
        return json.loads(reply.stdout.replace(str(assay.data), "DATA"))

    return {question: ask(question) for question in QUESTIONS}


def served(assay):
    """What the server gives that does not depend on the time."""
    with assay.serve("--no-jobs", "--set", "site.url=https://registry.example") as site:
        replies = {path: site.get(path) for path in PATHS}
        shot = replies["/data/scorecards/notes.json"].json()["evidence"][0]
        evidence = f"/data/evidence/notes/{shot['sha256']}.png"
        replies[evidence] = site.get(evidence)
    for path, reply in replies.items():
        assert reply.status == 200, f"{path}: {reply.text}"
    return {path: reply.body for path, reply in replies.items()}
