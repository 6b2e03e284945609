"""Downloads, provenance, whose a package is, and advisories."""

import pytest

from support.collecting import REPO, add_rocket, point_at, show, values
from support.upstreams import Reply

CRITICAL_VECTOR = "CVSS:3.1/AV:N/AC:L/PR:N/UI:N/S:U/C:H/I:H/A:H"


@pytest.fixture(params=["depsdev", "registries"])
def either_service(request, assay, up):
    point_at(assay, up, registries=request.param == "registries")
    up.github.add(REPO)


def links(entry):
    return [(package["link"], package["counts"]) for package in entry["package_links"]]


def lent(entry):
    return values(entry)["weekly_downloads"], values(entry)["has_provenance"]


@pytest.mark.parametrize("system, name", [("npm", "@acme/rocket"), ("pypi", "acme-rocket")])
def test_each_kind_of_link_lends_what_it_should(assay, up, either_service, system, name):
    kinds = {
        "attested": ({"repo": REPO, "built_from": REPO}, "attested", (5000, True)),
        "claimed": ({"repo": REPO.upper()}, "claimed", (5000, False)),
        "unstated": ({}, "unstated", (5000, False)),
        "foreign": ({"repo": "famous/thing", "built_from": "famous/thing"}, "foreign", (None, None)),
        "impostor": ({"repo": REPO, "built_from": "thief/rocket"}, "foreign", (None, None)),
        "missing": (None, "missing", (None, None)),
    }
    for kind, (facts, _, _) in kinds.items():
        if facts is not None:
            up.add_package(system, f"{name}-{kind}", **facts)
    claim = f"{system}_package"
    assay.add(*({"id": kind, "kind": "mcp", "repo": REPO, claim: f"{name}-{kind}"} for kind in kinds))
    assay.run("collect")
    found = {entry["id"]: (links(entry)[0][0], lent(entry)) for entry in assay.json("list")["entries"]}
    assert found == {kind: (link, lends) for kind, (_, link, lends) in kinds.items()}


def test_a_flagged_package_takes_back_imported_figures_and_says_why(assay, up):
    up.github.add(REPO)
    up.add_package("npm", "react", repo="facebook/react", downloads=9_000_000)
    add_rocket(assay, npm_package="react", weekly_downloads=9_000_000, has_provenance=True)
    assay.run("collect")
    entry = show(assay)
    assert lent(entry) == (None, None)
    assert entry["signals"]["weekly_downloads"]["reason"] == "the npm package belongs to another repository"
    assert "It lends no downloads or provenance" in assay.run("explain", "rocket").stdout


def test_a_package_that_names_the_repository_as_it_was_once_called_is_its_own(assay, up, either_service):
    up.github.repositories["old/name"] = up.github.repositories[REPO.lower()]
    up.add_package("npm", "rocket", repo="old/name", built_from="old/name")
    add_rocket(assay, npm_package="rocket")
    assay.run("collect")
    assert links(show(assay)) == [("attested", True)]


def test_a_package_that_depsdev_has_not_met_is_not_called_missing(assay, up):
    up.add_package("npm", "rocket", repo=REPO)
    up.depsdev.fail(Reply("not found", 404))
    add_rocket(assay, npm_package="rocket")
    assay.run("collect")
    assert (links(show(assay)), lent(show(assay))) == ([("unknown", True)], (5000, None))


def test_downloads_are_summed_and_one_failing_half_does_not_lower_them(assay, up):
    npm = up.add_package("npm", "rocket", repo=REPO, downloads=700)
    up.add_package("pypi", "acme-rocket", repo=REPO, downloads=42)
    add_rocket(assay, npm_package="rocket", pypi_package="Acme_.Rocket", weekly_downloads=1000)
    up.pypistats.fail("500", times=1)
    assay.run("collect", status=3)
    assert lent(show(assay))[0] == 1000
    assay.run("collect")
    assert lent(show(assay))[0] == 742

    npm.downloads = 800
    up.pypistats.fail("500")
    assay.run("collect", status=3)
    downloads = show(assay)["signals"]["weekly_downloads"]
    assert (downloads["value"], downloads["outcome"]) == (842, "unavailable")


def test_naming_another_package_forgets_only_that_one(assay, up):
    up.add_package("npm", "rocket", repo=REPO, downloads=700)
    up.add_package("pypi", "rocket", repo=REPO, downloads=42)
    add_rocket(assay, npm_package="rocket", pypi_package="rocket")
    assay.run("collect")
    add_rocket(assay, npm_package="rocket-cli", pypi_package="rocket")
    assert lent(show(assay))[0] == 42


def test_npm_is_asked_in_bulk_apart_from_scoped_names(assay, up):
    names = [f"p{n}" for n in range(130)] + ["@acme/one", "@acme/two", "downloads"]
    for count, name in enumerate(names):
        up.add_package("npm", name, downloads=count)
    assay.add(*({"name": f"e{n}", "npm_package": name} for n, name in enumerate([*names, "unknown"])))
    assay.run("collect", "--source", "npm_downloads")
    found = {entry["npm_package"]: lent(entry)[0] for entry in assay.json("list")["entries"]}
    assert found == {**{name: count for count, name in enumerate(names)}, "unknown": None}
    assert len(up.npm_downloads.requests) == 4


def test_provenance_that_pypi_has_switched_off_is_unknown_not_lost(assay, up):
    point_at(assay, up, registries=True)
    up.add_package("pypi", "rocket", repo=REPO, built_from=REPO)
    add_rocket(assay, pypi_package="rocket")
    assay.run("collect")
    up.pypi_index.fail(Reply({"message": "disabled"}, 403), path="/integrity/")
    assay.run("collect", status=3)
    provenance = show(assay)["signals"]["has_provenance"]
    assert (provenance["value"], provenance["outcome"]) == (True, "unavailable")


def test_advisories_are_merged_and_shown_without_changing_the_score(assay, up):
    up.github.add(REPO)
    up.add_package("pypi", "rocket", repo=REPO)
    add_rocket(assay, pypi_package="rocket")
    assay.run("collect")
    clean = show(assay)
    assert clean["advisories"]["count"] == 0

    up.osv.page_size = 2
    up.osv.add("GHSA-low", "PyPI", "rocket", database_specific={"severity": "MODERATE"})
    up.osv.add("GHSA-bad", "PyPI", "rocket", aliases=["CVE-1"], summary="<script>alert(1)</script>")
    up.osv.add("PYSEC-1", "PyPI", "rocket", aliases=["CVE-1"], severity=[{"score": CRITICAL_VECTOR}])
    up.osv.add("GHSA-withdrawn", "PyPI", "rocket", withdrawn="2026-01-01T00:00:00Z")
    up.osv.add("GHSA-old", "PyPI", "rocket", version="0.9.0")
    assay.run("collect")
    entry = show(assay)
    listed = [(item["id"], item["severity"]) for item in entry["advisories"]["items"]]
    assert listed == [("GHSA-bad", "critical"), ("GHSA-low", "medium")]
    assert entry["trust"] == clean["trust"]
    assert "GHSA-bad (critical) in rocket 1.0.0" in assay.run("explain", "rocket").stdout
    with assay.serve("--no-jobs") as site:
        page = site.get("/agents/rocket").text
    assert "GHSA-bad" in page and "&lt;script&gt;alert(1)" in page


def test_an_advisory_keeps_its_severity_while_its_details_fail_and_goes_with_a_fix(assay, up):
    package = up.add_package("npm", "rocket", repo=REPO)
    up.osv.add("GHSA-1", "npm", "rocket", database_specific={"severity": "HIGH"})
    add_rocket(assay, npm_package="rocket")
    assay.run("collect")
    up.osv.fail("500", path="/v1/vulns/")
    assay.run("collect", status=3)
    assert show(assay)["advisories"]["worst"] == "high"
    package.version = "1.0.1"
    assay.run("collect", status=3)
    assert show(assay)["advisories"]["count"] == 0


def test_advisories_that_could_not_be_fetched_are_unknown_not_none(assay, up):
    up.add_package("npm", "rocket", repo=REPO)
    up.osv.fail("html")
    add_rocket(assay, npm_package="rocket")
    assay.run("collect", status=3)
    advisories = show(assay)["advisories"]
    assert (advisories["count"], advisories["outcome"]) == (None, "unavailable")
