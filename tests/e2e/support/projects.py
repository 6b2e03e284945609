"""A project's folder, for the tests of the gate."""

import json


class Project:
    def __init__(self, assay):
        self.assay = assay
        self.folder = assay.folder / "project"
        self.folder.mkdir()

    def write(self, path, content):
        file = self.folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes((content if isinstance(content, str) else json.dumps(content)).encode())

    def servers(self, **servers):
        self.write(".mcp.json", {"mcpServers": servers})

    def waive(self, name, covers, expires="2999-01-01"):
        self.write("assay-policy.ini",
                   f"[waiver {name}]\nowner = ada\nreason = known\nexpires = {expires}\ncovers = {covers}\n")

    def approve(self, *words, **options):
        return self.assay.json("approve", self.folder, *words, **options)

    def gate(self, *words, **options):
        return self.assay.json("gate", self.folder, *words, **options)

    def text(self, *words, status=1):
        return self.assay.run("gate", *words, status=status, cwd=self.folder).stdout

    @property
    def lock(self):
        return (self.folder / "assay.lock").read_text()


def codes(report):
    return {reason["code"] for item in report["items"] for reason in item["reasons"] if reason["verdict"] != "allow"}


def changes(report):
    return [change["text"] for item in report["items"] for change in item["changes"]]
