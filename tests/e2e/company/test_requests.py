"""Staff ask, and operators answer."""

import re

from support.company import allow, block, is_allowed, ruling
from support.console import Person, Script, new_token, post_form
from support.guarded import POISON, tool
from support.http_server import HttpServer
from support.mcp_peer import McpPeer


def ask(site, target, status=201):
    reply = site.post("/v1/requests", {"target": target, "reason": "For the wiki", "requester": "Ana"})
    assert reply.status == status, reply.text
    return reply.json()


def test_a_request_is_inspected_and_its_allowance_holds_the_server_to_those_tools(each_database):
    assay = each_database
    assay.set("net.allow", "127.0.0.0/8")
    peer = McpPeer(tool("search"))
    with HttpServer({"*": peer}) as host, assay.serve("--no-jobs") as site:
        url = f"{host.url}/mcp"
        receipt = ask(site, url + "?key=SECRET")["receipt"]
        assay.run("refresh", status=None)
        script, person = Script(site, new_token(assay, "robot", "--script")), Person(site, new_token(assay))
        [item] = script.queue("requests")
        assert item["target"] == url and [each["name"] for each in item["assessment"]["tools"]] == ["search"]
        assert assay.json("list", "--all")["entries"] == []

        form = dict(
            re.findall(r'name="(target|seen|request)" value="(.+?)"', person.get("/admin/queues/requests").text)
        )
        assert person.act("allow", reason="Go ahead", **form).status == 303
        assert "Go ahead" in site.get(f"/requests/{receipt}").text and script.queue("requests") == []
        assert is_allowed(assay, url)

        peer.tools = [tool("search", POISON)]
        script.act("rerun", id=assay.json("lookup", url)["id"])
        assay.run("refresh", status=None)
        assert ruling(assay, url)[0] == "deny" and len(script.queue("outdated")) == 1


def test_a_request_is_answered_by_a_refusal_or_by_any_decision_on_its_target(assay):
    assay.set("net.allow", "127.0.0.0/8")
    allow(assay, "npm:fine@1.0.0")
    with assay.serve("--no-jobs") as site:
        assert ask(site, "pkg:npm/fine@1.0.0")["status"] == "allowed"
        declined = assay.json("request", "npm:maybe@1.0.0", "--reason", "Tests", "--registry", site.url)
        blocked = post_form(site, "/request", target="npm:evil@2.0.0", reason="Mail").headers["Location"]
        assay.run("requests", "decline", declined["number"], "--reason", "Use fine")
        assay.run("requests", "decline", declined["number"], "--reason", "Twice", status=2)
        assert len(block(assay, "npm:evil", "--instead", "npm:fine")["requests"]) == 1
        shown = assay.run("request", "show", declined["receipt"], env={"ASSAY_REGISTRY": site.url}).stdout
        assert "declined. Use fine" in shown and "use npm:fine instead" in site.get(blocked).text
        assert site.get("/v1/requests/" + "0" * 64).status == 404


def test_requests_have_limits_and_tell_nothing_of_hidden_entries(assay):
    assay.add({"name": "Quiet"})
    assay.run("hide", "quiet", "--reason", "Private")
    assay.set("requests.open_limit", 2)
    with assay.serve("--no-jobs") as site:
        assert ask(site, "quiet", 400)["detail"] == ask(site, "other", 400)["detail"].replace("other", "quiet")
        ask(site, "npm:a"), ask(site, "npm:b"), ask(site, "npm:c", 429)
