"""Loopback stand-ins for every source, built from the sources' documentation."""

from .github import TOKEN, GitHub, days_ago
from .opinions import HackerNews, Osv, Scorecard
from .packages import DepsDev, NpmDownloads, NpmRegistry, Package, PypiIndex, PypiStats
from .server import FAULTS, Pace, Quota, Reply, StandIn

__all__ = ["FAULTS", "TOKEN", "GitHub", "Pace", "Quota", "Reply", "StandIn", "Upstreams", "days_ago"]


class Upstreams:
    """Every source, each named as in its `sources.NAME_url` setting. Use it in a `with`."""

    def __init__(self):
        self.packages = {}
        self.github = GitHub()
        self.npm_downloads = NpmDownloads(self.packages)
        self.pypistats = PypiStats(self.packages)
        self.depsdev = DepsDev(self.packages)
        self.npm_registry = NpmRegistry(self.packages)
        self.pypi_index = PypiIndex(self.packages)
        self.scorecard = Scorecard()
        self.osv = Osv()
        self.hn = HackerNews()
        self.mcp_registry = StandIn()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for service in self.services().values():
            service.stop()

    def services(self):
        return {name: value for name, value in vars(self).items() if isinstance(value, StandIn)}

    def add_package(self, system, name, **facts):
        self.packages[system, name] = Package(name, **facts)
        return self.packages[system, name]

    def settings(self, registries=False):
        """With `registries`, the npm registry and the PyPI index answer in place of deps.dev."""
        left_out = () if registries else ("npm_registry", "pypi_index")
        used = {name: service for name, service in self.services().items() if name not in left_out}
        urls = {f"sources.{name}_url": service.url for name, service in used.items()}
        return {"net.allow": "127.0.0.0/8", **urls}

    def options(self, registries=False):
        return [word for pair in self.settings(registries).items() for word in ("--set", "=".join(pair))]
