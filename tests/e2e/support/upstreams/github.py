"""GitHub's GraphQL, REST and search APIs, as its documentation describes them."""

import hashlib
import json
import math
import re
import time
from dataclasses import dataclass, field

from .server import ERROR_PAGE, Quota, Reply, StandIn

TOKEN = "ghp_StandInTokenThatMustNeverLeak0123456"
TIMEOUT = {"data": None, "errors": [{"message": "Something went wrong while executing your query."}]}
NOT_ON_LIST = "The organization has an IP allow list enabled, and 203.0.113.9 is not permitted to access this resource."
NOT_FOUND = {"message": "Not Found"}

# The parameters that GitHub's OpenAPI description (@octokit/openapi 24.0.0) gives the routes that Assay uses. It has no
# /repositories/ID, where GitHub's own redirects lead.
REPOSITORY = r"/(?:repos/[^/]+/[^/]+|repositories/\d+)"
PAGES = {"per_page": r"[1-9]\d?|100", "page": r"[1-9]\d*"}
SEARCH = {**PAGES, "q": ".+", "order": "asc|desc"}
DESCRIBED = {
    REPOSITORY: {},
    REPOSITORY + "/commits": {**PAGES, "sha": ".+", "path": ".+", "since": r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ"},
    REPOSITORY + "/issues": {**PAGES, "state": "open|closed|all"},
    REPOSITORY + "/license": {"ref": "(?![0-9a-f]{40}$).+"},
    REPOSITORY + "/readme": {"ref": ".+"},
    REPOSITORY + "/tarball/[^/]+": {},
    "/search/repositories": {**SEARCH, "sort": "stars|forks|help-wanted-issues|updated"},
    "/search/(?:commits|issues)": SEARCH,
    "/graphql": {},
}


def is_described(request):
    return any(
        re.fullmatch(path, request.path)
        and all(name in known and re.fullmatch(known[name], value) for name, value in request.query.items())
        for path, known in DESCRIBED.items()
    )


def days_ago(days):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - days * 86400))


@dataclass
class Repository:
    name: str
    id: int
    stars: int = 1200
    forks: int = 80
    pushed_at: str | None = field(default_factory=lambda: days_ago(2))
    commits_30d: int = 40
    commits: int = 100  # in all; with none, the repository is empty
    signed: int = 50  # of the latest 100
    license: str | None = "MIT"
    archived: bool = False
    homepage: str | None = None
    description: str | None = None
    blocked: int | None = None  # 451 or 403
    has_allow_list: bool = False  # its organisation refuses tokens from our address
    too_heavy: bool = False  # GraphQL gives up part of the way through it


class GitHub(StandIn):
    def __init__(self):
        super().__init__()
        self.repositories = {}  # by lower-case name, former names included
        self.search_counts = {}  # (kind, part of the query) -> count
        self.search_incomplete = False
        self.largest_batch = math.inf  # a query for more repositories times out
        self.timeout = lambda: Reply(ERROR_PAGE, 502)
        self.private_count = 0  # what a search with a token finds besides, unless it says is:public
        self.quotas = {"graphql": Quota(5000, 3600), "core": Quota(5000, 3600), "search": Quota(30, 60)}
        self.anonymous_quota = None  # for REST without a token, where a test tells the two apart
        self._last_id = 1000
        self.route("POST", "/graphql", self._graphql)
        self.route("GET", "/search/(commits|issues)", self._search)
        self.route("GET", "/repos/([^/]+/[^/]+)(/.*)?", self._by_name)
        self.route("GET", r"/repositories/(\d+)(/.*)?", self._by_id)

    def add(self, name, **facts):
        self._last_id += 1
        self.repositories[name.lower()] = Repository(name, self._last_id, **facts)
        return self.repositories[name.lower()]

    def rename(self, old, new):
        self.repositories[new.lower()] = self.repositories[old.lower()]
        self.repositories[new.lower()].name = new

    def delete(self, name):
        del self.repositories[name.lower()]

    def stop(self):
        super().stop()
        assert [(request.path, request.query) for request in self.requests if not is_described(request)] == []

    def quotas_exceeded(self):
        return sum(quota.exceeded for quota in self.quotas.values())

    def answer(self, request):
        """Wraps every route, those that tests add too, in GitHub's checks and quotas."""
        credentials = request.headers.get("Authorization")
        resource = {"graphql": "graphql", "search": "search"}.get(request.path.split("/")[1], "core")
        if not request.headers.get("User-Agent"):
            return Reply("Request forbidden by administrative rules", 403)
        if credentials != f"Bearer {TOKEN}" and (credentials or resource == "graphql"):
            return Reply({"message": "Bad credentials"}, 401)
        quota = (resource == "core" and not credentials and self.anonymous_quota) or self.quotas[resource]
        if quota.spend(self._cost(request) if resource == "graphql" else 1):
            reply = super().answer(request)
        elif resource == "graphql":
            reply = Reply({"errors": [{"type": "RATE_LIMITED", "message": "API rate limit exceeded"}]})
        else:
            reply = Reply({"message": "API rate limit exceeded"}, 403)
        numbers = {"limit": quota.limit, "used": quota.used, "remaining": quota.limit - quota.used}
        for name, value in {**numbers, "reset": quota.reset, "resource": resource}.items():
            reply.headers.setdefault(f"x-ratelimit-{name}", value)
        return reply

    @staticmethod
    def _cost(request):
        query = request.json()["query"]
        return max(1, round(query.count("repository(") * query.count("history(") / 100))

    def _graphql(self, request):
        query, variables = request.json()["query"], request.json()["variables"]
        aliases = re.findall(r"(\w+): repository\(owner: \$(\w+), name: \$(\w+)\)", query)
        if len(aliases) > self.largest_batch:
            return self.timeout()
        unused = [name for name in variables if len(re.findall(rf"\${name}\b", query)) < 2]
        if unused:
            return {"errors": [{"message": f"Variable ${unused[0]} is declared by Batch but not used"}]}
        data, errors = {}, []
        for alias, owner, name in aliases:
            repository = self.repositories.get(f"{variables[owner]}/{variables[name]}".lower())
            data[alias] = None
            if not repository:
                errors.append({"type": "NOT_FOUND", "path": [alias], "message": "Could not resolve"})
            elif repository.has_allow_list:
                errors.append({"type": "FORBIDDEN", "path": [alias], "message": NOT_ON_LIST})
            elif repository.blocked:
                errors.append({"type": "FORBIDDEN", "path": [alias], "message": "Repository access blocked"})
            else:
                data[alias] = self._node(repository, query)
                if repository.too_heavy:
                    data[alias].update(stargazerCount=0, licenseInfo=None, defaultBranchRef=None)
                    errors.append({"type": "RESOURCE_LIMITS_EXCEEDED", "path": [alias, "defaultBranchRef"]})
        return {"data": data, "errors": errors} if errors else {"data": data}

    @staticmethod
    def _node(repository, query):
        target = {}
        if "recent:" in query:
            target["recent"] = {"totalCount": repository.commits_30d}
        if "latest:" in query:
            signature = {"isValid": True, "state": "VALID", "wasSignedByGitHub": False}
            nodes = [{"signature": signature if n < repository.signed else None} for n in range(100)]
            target["latest"] = {"nodes": nodes[: repository.commits]}
        node = {
            "databaseId": repository.id,
            "nameWithOwner": repository.name,
            "stargazerCount": repository.stars,
            "forkCount": repository.forks,
            "pushedAt": repository.pushed_at,
            "isArchived": repository.archived,
            "isDisabled": False,
            "isPrivate": False,
            "isEmpty": repository.commits == 0,
            "isFork": False,
            "homepageUrl": repository.homepage,
            "licenseInfo": repository.license and {"spdxId": repository.license},
            "defaultBranchRef": {"name": "main", "target": target} if repository.commits else None,
        }
        return {key: value for key, value in node.items() if key in query}

    def _by_name(self, request, name, rest):
        repository = self.repositories.get(name.lower())
        if repository and repository.name.lower() != name.lower():
            location = f"{self.url}/repositories/{repository.id}{rest}"
            query = "&".join(f"{key}={value}" for key, value in request.query.items())
            return Reply({"message": "Moved Permanently"}, 301, {"Location": f"{location}?{query}"})
        return self._rest(request, repository, rest)

    def _by_id(self, request, number, rest):
        found = [each for each in self.repositories.values() if each.id == int(number)]
        return self._rest(request, found[0] if found else None, rest)

    def _rest(self, request, repository, rest):
        if not repository:
            return Reply(NOT_FOUND, 404)
        if repository.blocked:
            block = {"reason": "dmca" if repository.blocked == 451 else "tos"}
            return Reply({"message": "Repository access blocked", "block": block}, repository.blocked)
        if repository.has_allow_list and request.headers["Authorization"]:
            return Reply({"message": NOT_ON_LIST}, 403)
        if rest == "/commits":
            return self._commits(request, repository)
        return Reply(NOT_FOUND, 404) if rest else self._facts(request, repository)

    @staticmethod
    def _facts(request, repository):
        body = {
            "id": repository.id,
            "full_name": repository.name,
            "private": False,
            "description": repository.description,
            "homepage": repository.homepage,
            "stargazers_count": repository.stars,
            "forks_count": repository.forks,
            "pushed_at": repository.pushed_at,
            "archived": repository.archived,
            "disabled": False,
            "license": repository.license and {"spdx_id": repository.license},
        }
        tag = {"ETag": f'W/"{hashlib.sha256(json.dumps(body).encode()).hexdigest()}"'}
        unchanged = request.headers["If-None-Match"] == tag["ETag"]
        return Reply(None, 304, tag) if unchanged else Reply(body, 200, tag)

    def _commits(self, request, repository):
        if repository.commits == 0:
            return Reply({"message": "Git Repository is empty."}, 409)
        total = repository.commits_30d if "since" in request.query else repository.commits
        size = int(request.query.get("per_page", 30))
        page = [
            {"sha": f"{n:040x}", "commit": {"verification": {"verified": n < repository.signed}}}
            for n in range(min(size, total))
        ]
        base = f"{self.url}/repositories/{repository.id}/commits?per_page={size}"
        links = f'<{base}&page={math.ceil(total / size)}>; rel="last", <{base}&page=2>; rel="next"'
        return Reply(page, 200, {"Link": links} if total > size else {})

    def _search(self, request, kind):
        query = request.query["q"]
        if kind == "issues" and not re.search("is:(issue|pull-request)", query):
            return Reply({"message": "Validation Failed", "errors": [{"code": "invalid"}]}, 422)
        if len(re.sub(r"-?[\w-]+:\S+ ?", "", query)) > 256:
            return Reply({"message": "Validation Failed", "errors": [{"message": "The search is too long."}]}, 422)
        count = sum(n for (where, part), n in self.search_counts.items() if where == kind and part in query)
        if request.headers["Authorization"] and "is:public" not in query.split():
            count += self.private_count
        return {"total_count": count, "incomplete_results": self.search_incomplete, "items": []}
