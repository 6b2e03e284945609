"""The services that know about packages. They share one table of releases."""

import base64
import hashlib
import json
from dataclasses import dataclass
from urllib.parse import quote

from .server import Pace, Reply, StandIn

SLSA = "https://slsa.dev/provenance/v1"
PYPI_INTEGRITY = "application/vnd.pypi.integrity.v1+json"


@dataclass
class Package:
    name: str
    repo: str | None = None  # what its metadata claims, as owner/name
    built_from: str | None = None  # what its provenance says
    downloads: int | None = 5000
    version: str = "1.0.0"
    homepage: str | None = None


class NpmDownloads(StandIn):
    def __init__(self, packages):
        super().__init__()
        self.packages = packages
        self.route("GET", "/downloads/point/last-week/(.+)", self._point)

    def _count(self, name):
        package = self.packages.get(("npm", name))
        known = package and package.downloads is not None
        return {"downloads": package.downloads, "package": name} if known else None

    def _point(self, request, names):
        names = names.split(",")
        if len(names) == 1:
            return self._count(names[0]) or Reply({"error": f"package {names[0]} not found"}, 404)
        if len(names) > 128 or any(name.startswith("@") for name in names):
            return Reply({"error": "scoped packages are not currently supported in bulk lookups"}, 400)
        return {name: self._count(name) for name in names}


class PypiStats(StandIn):
    def __init__(self, packages):
        super().__init__()
        self.packages = packages
        self.paces = [Pace(5, 1), Pace(30, 60)]
        self.route("GET", "/api/packages/([^/]+)/recent", self._recent)

    def _recent(self, request, name):
        package = self.packages.get(("pypi", name))
        if package and package.downloads is not None:
            return {"data": {"last_day": 1, "last_week": package.downloads}, "package": name}
        return None


class NpmRegistry(StandIn):
    def __init__(self, packages):
        super().__init__()
        self.packages = packages
        self.route("GET", "/([^/]+)/latest", self._manifest)
        self.route("GET", "/-/npm/v1/attestations/(.+)@([^@]+)", self._attestations)

    def _manifest(self, request, name):
        package = self.packages.get(("npm", name))
        if not package:
            return Reply({"error": "Not found"}, 404)
        dist = {"integrity": "sha512-" + base64.b64encode(hashlib.sha512(name.encode()).digest()).decode()}
        if package.built_from:
            url = f"{self.url}/-/npm/v1/attestations/{name}@{package.version}"
            dist["attestations"] = {"url": url, "provenance": {"predicateType": SLSA}}
        repository = package.repo and {"url": f"git+https://github.com/{package.repo}.git"}
        links = {"repository": repository, "homepage": package.homepage}
        return {"version": package.version, **links, "dist": dist}

    def _attestations(self, request, name, version):
        subject = {
            "name": f"pkg:npm/{quote(name)}@{version}",
            "digest": {"sha512": hashlib.sha512(name.encode()).hexdigest()},
        }
        workflow = {"repository": f"https://github.com/{self.packages['npm', name].built_from}"}
        statement = {
            "subject": [subject],
            "predicate": {"buildDefinition": {"externalParameters": {"workflow": workflow}}},
        }
        bundle = {"dsseEnvelope": {"payload": base64.b64encode(json.dumps(statement).encode()).decode()}}
        publish = {"predicateType": "https://github.com/npm/attestation/tree/main/specs/publish/v0.1"}
        return {"attestations": [publish, {"predicateType": SLSA, "bundle": bundle}]}


class PypiIndex(StandIn):
    def __init__(self, packages):
        super().__init__()
        self.packages = packages
        self.route("GET", "/pypi/([^/]+)/json", self._project)
        self.route("GET", "/integrity/([^/]+)/[^/]+/[^/]+/provenance", self._provenance)

    def _project(self, request, name):
        package = self.packages.get(("pypi", name))
        if not package:
            return Reply({"message": "Not Found"}, 404)
        urls = package.repo and {"Issues": f"https://github.com/{package.repo}/issues"}
        return {
            "info": {"version": package.version, "home_page": package.homepage, "project_urls": urls},
            "urls": [{"filename": f"{name}-{package.version}.tar.gz"}],
        }

    def _provenance(self, request, name):
        built_from = self.packages["pypi", name].built_from
        if request.headers["Accept"] != PYPI_INTEGRITY:
            return Reply({"message": "Request not acceptable"}, 406)
        if not built_from:
            return Reply({"message": "No provenance available"}, 404)
        publisher = {"kind": "GitHub", "repository": built_from}
        return {"version": 1, "attestation_bundles": [{"publisher": publisher}]}


class DepsDev(StandIn):
    def __init__(self, packages):
        super().__init__()
        self.packages = packages
        self.scorecards = {}  # owner/name in lower case -> score, or None for a project without one
        self.route("GET", "/v3/systems/(npm|pypi)/packages/([^/]+)", self._package)
        self.route("GET", "/v3/systems/(npm|pypi)/packages/([^/]+)/versions/([^/]+)", self._version)
        self.route("GET", "/v3/projects/github.com%2F([^/]+)", self._project)

    def _package(self, request, system, name):
        package = self.packages.get((system, name))
        return package and {
            "versions": [
                {"versionKey": {"version": package.version}, "isDefault": True},
                {"versionKey": {"version": "99.0.0-rc.1"}, "isDefault": False},
            ]
        }

    def _version(self, request, system, name, version):
        package = self.packages[system, name]
        proof = "SLSA_ATTESTATION" if system == "npm" else "PYPI_PUBLISH_ATTESTATION"
        relations = [(package.repo, "UNVERIFIED_METADATA"), (package.built_from, proof)]
        attestation = {"verified": True, "sourceRepository": f"https://github.com/{package.built_from}"}
        return {
            "versionKey": {"name": name, "version": version},
            "links": [{"label": "HOMEPAGE", "url": package.homepage}] if package.homepage else [],
            "attestations": [attestation] if package.built_from else [],
            "relatedProjects": [
                {"projectKey": {"id": f"github.com/{repo}".lower()}, "relationProvenance": how}
                for repo, how in relations
                if repo
            ],
        }

    def _project(self, request, name):
        if name.lower() not in self.scorecards:
            return None
        project = {"projectKey": {"id": f"github.com/{name.lower()}"}}
        score = self.scorecards[name.lower()]
        if score is not None:
            checks = [{"name": "Maintained", "score": 10}]
            project["scorecard"] = {"date": "2026-05-18T00:00:00Z", "overallScore": score, "checks": checks}
        return project
