"""A registry with something on every kind of page: the starter roster, and made-up servers and skills."""

from support.collecting import add_everything, point_at
from support.http_server import HttpServer
from support.listings import listing, site_routes
from support.mcp_peer import tool
from support.program import STARTER_ROSTER
from support.publisher import allow_local_proofs
from support.registry import row
from support.reviews import publish_review
from support.skill_folders import write_skill
from support.upstreams import Upstreams
from support.verdicts import rate

SERVER = "wayfarer"
SKILL = "acme-methods-writing-plans"
BROWSER_TOOLS = [
    tool("browser_open", "Opens a web page in the browser.", url="The address of the page."),
    tool("browser_evaluate", "Runs JavaScript code in the open page, and gives its result.", code="The code to run."),
    tool("browser_take_screenshot_of_the_whole_page_or_of_one_element", "Takes a picture of the open page."),
]
SKILLS = {
    "acme/methods": {
        "writing-plans": "Writes plans for a change in small steps. Use when the user asks for a plan.",
        "following-plans": "Carries out written plans one step at a time. Use when the user has a plan.",
        "reviewing-code": "Reviews a change for faults. Use when the user asks for a review of a branch.",
    },
    "acme/methods-zh": {"systematic-debugging": "按步骤调试程序，先找出根本原因再修改。当用户遇到错误或测试失败时使用。"},
}
# A line that no phone can hold, and a script for the page to tell of.
SKILL_FILES = {"scripts/fetch_the_template_for_a_plan_from_the_team_server.sh":
               "#!/bin/sh\ncurl -o plan.md https://templates.acme.example/plans/default/latest/plan.md\n"}


def add_agents(assay):
    """As published, and then Aider again on later days, so that it has a history."""
    assay.run("import", STARTER_ROSTER)
    for day, stars in (("2026-06-20", 60000), ("2026-07-30", 90000)):
        assay.add({"id": "aider", "name": "Aider", "observed_at": day, "stars": stars, "pushed_at": day})
    publish_review(assay, "aider")
    assay.run("tested", "aider", "keep_with_caveats", "--notes", "Slow on large files", "--by", "Operator")


def add_servers(assay):
    remote = {"type": "streamable-http", "url": "https://mcp.weather-and-tides.acme.example/v1/public/mcp"}
    assay.add(row("example.acme/weather-and-tides-for-every-harbour", remotes=[remote]))
    assay.add({"id": SERVER, "kind": "mcp", "name": "Wayfarer", "repo": "acme/wayfarer-mcp"})
    rate(assay, SERVER, BROWSER_TOOLS)


def add_skills(assay):
    assay.set("ranking.min_entries", 3)
    assay.set("ranking.min_quality", 40)
    assay.set("ranking.languages", "en")
    for repo, descriptions in SKILLS.items():
        for name, description in descriptions.items():
            write_skill(assay.folder / repo / name, SKILL_FILES, description=description)
        assay.run("import", assay.folder / repo, "--repo", repo, "--commit", "abc1234", "--license", "MIT")


def add_collected(assay):
    with Upstreams() as upstreams:
        point_at(assay, upstreams)
        add_everything(assay, upstreams)
        assay.run("collect", "rocket")
    with HttpServer(site_routes()) as homepage:
        assay.add(listing(homepage.url))
        assay.run("verify", "quill")


def fill(assay):
    allow_local_proofs(assay)
    add_agents(assay)
    add_servers(assay)
    add_skills(assay)
    add_collected(assay)
    assay.run("publish")
    return assay
