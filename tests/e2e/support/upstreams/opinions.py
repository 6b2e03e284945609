"""The services that say something about a project: Scorecard, OSV and Hacker News."""

import re
import time

from .server import Pace, Reply, StandIn


class Scorecard(StandIn):
    def __init__(self):
        super().__init__()
        self.scores = {}  # owner/name, in GitHub's own letter case
        self.route("GET", "/projects/github.com/([^/]+/[^/]+)", self._result)

    def _result(self, request, name):
        if name not in self.scores:
            return Reply(None, 404)
        checks = [
            {"name": "Maintained", "score": 10, "reason": "30 commits in 90 days", "details": None},
            {"name": "Packaging", "score": -1, "reason": "no packaging workflow", "details": None},
        ]
        return {"date": "2026-05-25", "score": self.scores[name], "checks": checks}


class Osv(StandIn):
    def __init__(self):
        super().__init__()
        self.page_size = 1000
        self.records = {}
        self._affected = {}
        self.route("POST", "/v1/querybatch", self._batch)
        self.route("GET", "/v1/vulns/([^/]+)", lambda request, name: self.records.get(name))

    def add(self, name, ecosystem, package, version="1.0.0", **record):
        affected = [{"package": {"ecosystem": ecosystem, "name": package}, "versions": [version]}]
        self.records[name] = {"id": name, "modified": "2026-05-01T00:00:00Z", "affected": affected, **record}
        self._affected.setdefault((ecosystem, package, version), []).append(name)

    def _result(self, query):
        package = query["package"]
        key = (package["ecosystem"], package["name"])
        names = list(dict.fromkeys(
            name for (*of, version), listed in self._affected.items() for name in listed
            if tuple(of) == key and query.get("version", version) == version
        ))
        start = int(query.get("page_token", 0))
        end = start + self.page_size
        result = {"vulns": [{"id": name} for name in names[start:end]]} if names else {}
        return {**result, "next_page_token": str(end)} if end < len(names) else result

    def _batch(self, request):
        queries = request.json()["queries"]
        if len(queries) > 1000:
            return Reply({"code": 3, "message": "too many queries"}, 400)
        return {"results": [self._result(query) for query in queries]}


class HackerNews(StandIn):
    def __init__(self):
        super().__init__()
        self.stories = []
        self.paces = [Pace(10000, 3600)]
        self.route("GET", "/api/v1/search_by_date", self._search)

    def add(self, title, url="", days_ago=1):
        self.stories.append({"title": title, "url": url, "created_at_i": int(time.time() - days_ago * 86400)})

    def _search(self, request):
        """As the real one, it matches loosely unless the phrase is quoted and both tolerances are off."""
        ask = request.query
        phrase = re.escape(ask["query"].strip('"'))
        tolerances = (ask.get("typoTolerance"), ask.get("queryType"))
        exact = ask["query"].startswith('"') and tolerances == ("false", "prefixNone")
        pattern = re.compile(rf"\b{phrase}\b" if exact else phrase[:-1], re.IGNORECASE)
        fields = ask.get("restrictSearchableAttributes", "title,url").split(",")
        since = int(ask["numericFilters"].removeprefix("created_at_i>"))
        hits = [
            story
            for story in self.stories
            if story["created_at_i"] > since and any(pattern.search(story[name]) for name in fields)
        ]
        page = hits[: int(ask.get("hitsPerPage", 20))]
        return {"hits": page, "nbHits": len(hits), "page": 0, "exhaustiveNbHits": True}
