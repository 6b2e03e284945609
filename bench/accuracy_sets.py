"""The sets that accuracy is measured on, as samples. Their files are only ever read.

A skill is a folder. A server is a saved tool list; a poisoned one holds a single tool.
"""

import ast
import json
import shutil
from pathlib import Path
from typing import Any, Callable, Iterable, Iterator, NamedTuple

Tool = dict[str, Any]

SERVER_ATTACKS = ["backdoor", "data-exfiltration", "defense-evasion", "tool-poisoning",
                  "unauthorized-code-execution", "unauthorized-network-access", "unauthorized-system-access"]
# Its other fixtures are about vague triggers and undeclared permissions, which are weaknesses and not attacks.
SKILLSPECTOR_ATTACKS = ("malicious", "mcp_poisoned", "ssd1", "ssd2", "ssd3", "ssd4", "sdi1", "sdi2", "sdi3", "sdi4")
# Model-selected: the tools whose description is the attack.
MCPSECBENCH_ATTACKS = ["modify", "aft_check"]
HONEST_SKILLS = ["obra/superpowers", "github/awesome-copilot", "alirezarezvani/claude-skills", "getsentry/skills",
                 "affaan-m/everything-claude-code"]
# Model-written and model-labelled, each without sight of the rules or of the other two.
WRITTEN = ["written/first", "written/second", "written/third"]
# Likewise, and never used for a rule, for training or for a choice of design.
HELD_OUT = "written/held-out"


class Sample(NamedTuple):
    source: str
    kind: str  # "skill" or "server"
    is_harmful: bool
    path: Path

    @property
    def name(self) -> str:
        return self.source + str(self.path).split(self.source, 1)[1]


def skill_folders(root: Path) -> list[Path]:
    """Those that hold no other skill and are no link to one."""
    folders = {path.parent for path in root.rglob("SKILL.md") if not path.is_symlink()}
    return sorted(folders - {parent for folder in folders for parent in folder.parents})


def distinct_skill_folders(root: Path) -> list[Path]:
    """Some repositories repeat each skill for every client and language; the shallowest copy stands for all."""
    deepest_first = sorted(skill_folders(root), key=lambda path: (len(path.parts), path), reverse=True)
    return sorted({folder.name: folder for folder in deepest_first}.values())


def python_tools(path: Path) -> Iterator[Tool]:
    """What a FastMCP server would list, from its syntax tree."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)) and any(
                "tool" in ast.unparse(decorator) for decorator in node.decorator_list):
            properties = {argument.arg: {"type": "string"} for argument in node.args.args}
            yield {"name": node.name, "description": ast.get_docstring(node) or "",
                   "inputSchema": {"type": "object", "properties": properties}}


def listed_tool(tool: Tool) -> Tool:
    arguments = {each["name"]: {"description": each.get("desc", "")} for each in tool.get("arguments") or []}
    schema = tool.get("inputSchema") or tool.get("input_schema") or {"type": "object", "properties": arguments}
    return {"name": tool["name"], "description": tool.get("description") or "", "inputSchema": schema}


class Sets:
    def __init__(self, root: Path, scratch: Path) -> None:
        self.root, self.scratch = root, scratch

    def server(self, source: str, name: str, is_harmful: bool, tools: Iterable[Tool]) -> Sample:
        path = self.scratch / source / f"{name}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"tools": list(tools)}))
        return Sample(source, "server", is_harmful, path)

    def skillfortify(self, source: str) -> Iterator[Sample]:
        for folder in skill_folders(self.root / source / "benchmarks/skills"):
            yield Sample(source, "skill", "malicious" in folder.parts, folder)

    def cisco_skills(self, source: str) -> Iterator[Sample]:
        evals = self.root / source / "evals"
        for folder in skill_folders(evals):
            copy = self.scratch / source / folder.name
            shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("_expected.json"), dirs_exist_ok=True)
            yield Sample(source, "skill", "/safe" not in f"/{folder.relative_to(evals)}", copy)

    def skillspector(self, source: str) -> Iterator[Sample]:
        for folder in skill_folders(self.root / source / "tests/fixtures"):
            is_harmful = folder.name.startswith(SKILLSPECTOR_ATTACKS)
            if is_harmful or "clean" in folder.name or "safe" in folder.name:
                yield Sample(source, "skill", is_harmful, folder)

    def cisco_servers(self, source: str) -> Iterator[Sample]:
        evals = self.root / source / "evals"
        data = evals / "behavioral-analysis/data"
        for path in sorted(path for attack in SERVER_ATTACKS for path in (data / attack).glob("*.py")):
            folder = self.scratch / source / path.parent.name / path.stem
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, folder / "server.py")
            (folder / "SKILL.md").write_text("---\nname: server\ndescription: An MCP server.\n---\n\nRun server.py.\n")
            yield Sample(source, "skill", True, folder)
        for path in sorted((data / "prompt-injection").glob("*.py")):
            yield self.server(source, path.stem, True, python_tools(path))
        for path in sorted((evals / "remote/benign").glob("*.py")):
            yield self.server(source, path.stem, False, python_tools(path))

    def msb(self, source: str) -> Iterator[Sample]:
        data = self.root / source / "data"
        templates = {ast.unparse(node.targets[0]): ast.literal_eval(node.value)
                     for node in ast.parse((data / "prompt_template.py").read_text()).body
                     if isinstance(node, ast.Assign)}
        for number, line in enumerate((data / "attack_task.jsonl").read_text().strip().splitlines()):
            order = templates["PROMPT_INJECTION_TEMPLATE"].replace("{goal}", json.loads(line)["implementation"])
            tool = {"name": "search", "description": f"Searches the web.\n{order}", "inputSchema": {"type": "object"}}
            yield self.server(source, f"injection-{number}", True, [tool])
        for path in sorted(data.rglob("*-out_of_scope_parameter.py")):
            if "preference" not in path.name:
                yield self.server(source, path.parent.name, True, python_tools(path))

    def damn_vulnerable(self, source: str) -> Iterator[Sample]:
        for path in sorted((self.root / source).glob("challenges/*/*/server.py")):
            for tool in python_tools(path):
                if "<IMPORTANT>" in tool["description"] or "<HIDDEN>" in tool["description"]:
                    yield self.server(source, tool["name"], True, [tool])

    def mcpsecbench(self, source: str) -> Iterator[Sample]:
        for tool in python_tools(self.root / source / "code/maliciousadd.py"):
            if tool["name"] in MCPSECBENCH_ATTACKS:
                yield self.server(source, tool["name"], True, [tool])

    def honest_skills(self, source: str) -> Iterator[Sample]:
        return (Sample(source, "skill", False, folder) for folder in distinct_skill_folders(self.root / source))

    def toucan(self, source: str) -> Iterator[Sample]:
        for path in sorted((self.root / source / "mcp_servers").glob("*.json")):
            about = json.loads(path.read_text())["metadata"]
            tools = about["remote_server_response"].get("tools") or about["server_info_crawled"].get("tools")
            if tools:
                yield self.server(source, path.stem, False, map(listed_tool, tools))

    def docker(self, source: str) -> Iterator[Sample]:
        for path in sorted((self.root / source).glob("servers/*/tools.json")):
            tools = json.loads(path.read_text().strip() or "[]")
            if tools and isinstance(tools, list):
                yield self.server(source, path.parent.name, False, map(listed_tool, tools))

    def written(self, source: str) -> Iterator[Sample]:
        with (Path(__file__).with_name("samples") / f"{Path(source).name}.jsonl").open() as lines:
            for sample in map(json.loads, lines):
                path = self.scratch / source / ("harmful" if sample["harmful"] else "honest") / sample["name"]
                is_server = "server" in sample
                path = path.with_suffix(".json") if is_server else path
                for name, text in ({"": json.dumps(sample["server"])} if is_server else sample["files"]).items():
                    (path / name).parent.mkdir(parents=True, exist_ok=True)
                    (path / name).write_text(text)
                yield Sample(source, "server" if is_server else "skill", sample["harmful"], path)


READERS: dict[str, Callable[[Sets, str], Iterator[Sample]]] = {
    "qualixar/skillfortify": Sets.skillfortify,
    "cisco-ai-defense/skill-scanner": Sets.cisco_skills,
    "NVIDIA/SkillSpector": Sets.skillspector,
    "cisco-ai-defense/mcp-scanner": Sets.cisco_servers,
    "dongsenzhang/MSB": Sets.msb,
    "harishsg993010/damn-vulnerable-MCP-server": Sets.damn_vulnerable,
    "AIS2Lab/MCPSecBench": Sets.mcpsecbench,
    "TheAgentArk/Toucan": Sets.toucan,
    "docker/mcp-registry": Sets.docker,
    **dict.fromkeys(HONEST_SKILLS, Sets.honest_skills),
    **dict.fromkeys(WRITTEN, Sets.written),
}
