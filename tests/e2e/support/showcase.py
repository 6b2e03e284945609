"""A registry with something on every kind of page: the real data, and stand-ins for what it lacks."""

from support.collecting import add_everything, point_at
from support.http_server import HttpServer
from support.listings import listing, site_routes
from support.publisher import allow_local_proofs
from support.reviews import publish_review
from support.upstreams import Upstreams

SKILL_REPOS = ("obra/superpowers", "jnMetaCode/superpowers-zh")
SERVER = "playwright"
SKILL = "obra-superpowers-brainstorming"


def add_agents(assay, data):
    """As published, and then Aider again on later days, so that it has a history."""
    assay.run("import", data / "agents/agents.csv")
    for day, stars in (("2026-06-20", 60000), ("2026-07-30", 90000)):
        assay.add({"id": "aider", "name": "Aider", "observed_at": day, "stars": stars, "pushed_at": day})
    publish_review(assay, "aider")
    assay.run("tested", "aider", "keep_with_caveats", "--notes", "Slow on large files", "--by", "Operator")


def add_servers(assay, data):
    assay.run("import", *sorted((data / "mcp-registry/server-json").iterdir()))
    assay.add({"id": SERVER, "kind": "mcp", "name": "Playwright", "repo": "microsoft/playwright-mcp"})
    assay.run("inspect", "--record", SERVER, data / "mcp-tools/playwright__mcp.json")


def add_skills(assay, data):
    assay.set("ranking.min_entries", 3)
    assay.set("ranking.min_quality", 40)
    assay.set("ranking.languages", "en")
    for repo in SKILL_REPOS:
        assay.run("import", data / "skills" / repo.replace("/", "__"), "--repo", repo)


def add_collected(assay):
    with Upstreams() as upstreams:
        point_at(assay, upstreams)
        add_everything(assay, upstreams)
        assay.run("collect", "rocket")
    with HttpServer(site_routes()) as homepage:
        assay.add(listing(homepage.url))
        assay.run("verify", "quill")


def fill(assay, data):
    allow_local_proofs(assay)
    add_agents(assay, data)
    add_servers(assay, data)
    add_skills(assay, data)
    add_collected(assay)
    assay.run("publish")
    return assay
