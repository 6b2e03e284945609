"""A registry whose sources are all stand-ins."""

import time

from .upstreams import TOKEN

REPO = "Acme/Rocket"


def point_at(assay, upstreams, registries=False):
    for key, value in upstreams.settings(registries).items():
        assay.set(key, value)
    assay.set("jobs.quota_speedup", 1000)
    upstreams.pypistats.paces.clear()
    assay.env["GITHUB_TOKEN"] = TOKEN


def add_rocket(assay, **claims):
    assay.add({"id": "rocket", "name": "Rocket", "repo": REPO, **claims})


def add_everything(assay, up):
    """An entry about which every source has something to say."""
    up.github.add(REPO)
    up.github.search_counts["commits", "Co-authored-by: rocket"] = 77
    up.add_package("npm", "@acme/rocket", repo=REPO, built_from=REPO, downloads=700)
    up.add_package("pypi", "acme-rocket", repo=REPO, downloads=42)
    up.scorecard.scores[REPO] = 6.4
    up.osv.add("GHSA-1", "npm", "@acme/rocket", database_specific={"severity": "HIGH"})
    up.hn.add("Rocket agent is out")
    add_rocket(
        assay,
        npm_package="@acme/rocket",
        pypi_package="Acme_Rocket",
        hn_search_term="rocket agent",
        fingerprints=[{"type": "commit_trailer", "pattern": "Co-authored-by: rocket"}],
    )


def show(assay, name="rocket"):
    return assay.json("show", name)


def values(entry):
    return {name: signal["value"] for name, signal in entry["signals"].items()}


def warnings(entry):
    return [warning["id"] for warning in entry["lifecycle"]["warnings"]]


def wait_for_the_next_second():
    """Observations are dated in whole seconds."""
    time.sleep(1 - time.time() % 1)
