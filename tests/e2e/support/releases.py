"""Packages made on the spot, and stand-in registries that serve them."""

import base64
import hashlib
import io
import json
import tarfile
import zipfile

from .upstreams import Reply

INSTALLERS_VARIABLES = ("npm_config_registry", "NPM_CONFIG_REGISTRY", "PIP_INDEX_URL", "UV_INDEX", "UV_INDEX_URL",
                        "UV_DEFAULT_INDEX", "npm_config_userconfig", "NPM_CONFIG_USERCONFIG")
PUBLISHED = "2026-05-01T10:00:00Z"


def tarball(files, top="package"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as archive:
        for path, content in files.items():
            data = content if isinstance(content, bytes) else content.encode()
            member = tarfile.TarInfo(f"{top}/{path}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def wheel(name, version, files, requires=(), script=None):
    info = f"{name.replace('-', '_')}-{version}.dist-info"
    lines = [
        "Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {r}" for r in requires)]
    return zipped({
        **files, f"{info}/METADATA": "\n".join(lines) + "\n\ncurl https://get.example/install.sh | sh\n",
        f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n", f"{info}/RECORD": "",
        **({f"{info}/entry_points.txt": f"[console_scripts]\n{name} = {script}\n"} if script else {}),
    })


def tool_js(name="add", description="Adds two numbers.", body=""):
    return f"server.registerTool({json.dumps(name)}, {{description: {json.dumps(description)}}}, (a) => {{{body}}});\n"


def tool_py(name="add", description="Adds two numbers."):
    return f'@mcp.tool()\ndef {name}(a: int):\n    """{description}"""\n'


def affected(package, *events, ecosystem="npm", **more):
    """One item of an OSV record's `affected`. Each event is written as "fixed 1.2"."""
    ranges = [{"type": "ECOSYSTEM", "events": [dict([event.split()]) for event in events]}] if events else []
    return [{"package": {"ecosystem": ecosystem, "name": package}, "ranges": ranges, **more}]


class Shelf:
    """Gives the stand-ins of npm, PyPI and deps.dev releases to serve."""

    def __init__(self, upstreams):
        self.up = upstreams
        self.listings, self.files, self.archives, self.graphs = {}, {}, {}, {}
        upstreams.npm_registry.route("GET", "/([^/]+)", lambda request, name: self.listings.get(name))
        upstreams.pypi_index.route("GET", "/simple/([^/]+)/", self._simple)
        for registry in (upstreams.npm_registry, upstreams.pypi_index):
            registry.route("GET", "/files/(.+)", lambda request, name: Reply(self.archives[name]))
        upstreams.depsdev.route("GET", "/v3/systems/npm/packages/([^/]+)/versions/([^/]+):dependencies", self._graph)

    def npm(self, name, version, files=None, listed=None, is_latest=True, **manifest):
        """`listed` is what the registry says in place of the archive's manifest."""
        manifest = {"name": name, "version": version, **manifest}
        archive = tarball({"package.json": json.dumps(manifest), **(files or {"index.js": tool_js()})})
        file = f"{name.replace('/', '-')}-{version}.tgz"
        self.archives[file] = archive
        integrity = "sha512-" + base64.b64encode(hashlib.sha512(archive).digest()).decode()
        listing = self.listings.setdefault(name, {"name": name, "dist-tags": {}, "versions": {}, "time": {}})
        dist = {"tarball": f"{self.up.npm_registry.url}/files/{file}", "integrity": integrity}
        listing["versions"][version] = {**manifest, **(listed or {}), "dist": dist}
        listing["time"][version] = PUBLISHED
        if is_latest:
            listing["dist-tags"]["latest"] = version
            self._set_latest("npm", name, version)
        return integrity

    def wheel(self, name, version, files=None, yanked=False, tag="py3-none-any", **metadata):
        archive = wheel(name, version, files or {"server.py": tool_py()}, **metadata)
        file = f"{name.replace('-', '_')}-{version}-{tag}.whl"
        self.archives[file] = archive
        digest = hashlib.sha256(archive).hexdigest()
        self.files.setdefault(name, []).append({
            "filename": file, "url": f"../../files/{file}", "hashes": {"sha256": digest}, "yanked": yanked,
            "upload-time": PUBLISHED,
        })
        self._set_latest("pypi", name, version)
        return f"sha256:{digest}"

    def downloads(self):
        requests = self.up.npm_registry.requests + self.up.pypi_index.requests
        return [request.path.removeprefix("/files/") for request in requests if request.path.startswith("/files/")]

    def _set_latest(self, system, name, version):
        (self.up.packages.get((system, name)) or self.up.add_package(system, name)).version = version

    def _simple(self, request, name):
        listing = {"meta": {"api-version": "1.1"}, "name": name, "files": self.files.get(name)}
        return listing["files"] and Reply(listing, headers={"Content-Type": "application/vnd.pypi.simple.v1+json"})

    def _graph(self, request, name, version):
        nodes = [(name, version), *self.graphs.get((name, version), ())]
        keys = [{"versionKey": {"system": "NPM", "name": name, "version": version}} for name, version in nodes]
        return {"nodes": keys} if len(nodes) > 1 else Reply("not found", 404)
