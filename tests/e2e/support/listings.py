"""A small agent's site that passes every check of the battery, and the listing that describes it."""

from support.http_server import Reply

HOME = "<title>Quill</title><h1>Reviews your code</h1><p>It also summarises long documents.</p>"


def site_routes():
    return {"/": HOME, "/pricing": "<p>From <b>$</b><span>20</span> a month</p>", "/api": Reply(401)}


def listing(url, **changes):
    claims = {
        "id": "quill",
        "name": "Quill",
        "homepage": f"{url}/",
        "pricing_url": f"{url}/pricing",
        "endpoint": f"{url}/api",
        "interfaces": ["api"],
        "auth": "api_key",
        "capabilities": ["code-review", "summarise document"],
    }
    return {name: value for name, value in {**claims, **changes}.items() if value is not None}


def results(run):
    return {check["id"]: check["result"] for check in run["checks"]}


def check(run, name):
    return next(check for check in run["checks"] if check["id"] == name)
