"""A company's decisions and reports."""

import json

from support.console import new_token


def allow(assay, target, *options, **more):
    return assay.json("allow", target, "--reason", "Reviewed", *options, **more)


def block(assay, target, *options, **more):
    return assay.json("block", target, "--reason", "It copies mail", *options, **more)


def ruling(assay, target, *options):
    """The verdict, and the codes of its reasons."""
    answer = assay.json("lookup", target, *options, status=None)
    return answer["verdict"], [reason["code"] for reason in answer["reasons"]]


def is_blocked(assay, target):
    verdict, codes = ruling(assay, target)
    return (verdict, codes[:1]) == ("deny", ["blocked"])


def is_allowed(assay, target, *options):
    verdict, codes = ruling(assay, target, *options)
    return verdict == "allow" and "allowed" in codes


def saved_tools(assay, *tools):
    path = assay.folder / "tools.json"
    path.write_text(json.dumps({"tools": tools}))
    return path


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


class Reporter:
    def __init__(self, assay, site, holder="ci"):
        self.site, self.token = site, new_token(assay, holder, "--reporter")

    def send(self, name, *items, reporter="project", status=200):
        report = {
            "name": name,
            "reporter": reporter,
            "items": [{"name": "it", "kind": "mcp", **item} for item in items],
        }
        reply = self.site.post("/v1/reports", report, bearer(self.token))
        assert reply.status == status, reply.text
        return reply.json()
