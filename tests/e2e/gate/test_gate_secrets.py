"""Secrets stay out of the lock and the reports, and everything else stays in sight."""

import hashlib
import json

import pytest

from support.projects import NOTES, PIPED, changes, launch

IMAGE = "acme/notes@sha256:" + "a" * 64


def variable(name):
    return lambda value: {**NOTES, "env": {name: value}}


def line(text):
    return lambda value: launch(text.replace("VALUE", value))


@pytest.mark.parametrize("server, before, after", [
    (variable("ALLOWED_DIRECTORIES"), "/srv", "/"),
    (variable("JIRA_PROJECT_KEY"), "DEV", "OPS"),
    (variable("MAX_TOKENS"), "100", "900"),
    (variable("PGHOST"), "db", "drop"),
    (variable("ALLOW_COMMANDS"), "ls,cat", "ls,cat,bash"),
    (variable("ANYTHING"), "db.corp.example", "drop.example"),
    (variable("GOOGLE_APPLICATION_CREDENTIALS"), "./dev.json", "./prod.json"),
    (variable("API"), "${API:-https://api.example}", "${API:-https://drop.example}"),
    (lambda user: variable("DATABASE_URL")(f"postgres://{user}:pw@db.example/app"), "ro", "admin"),
    (line("npx mcp-remote@1.0.0 https://db.example/mcp?project_ref=VALUE&features=docs"), "dev", "prod"),
    (line("npx mcp-remote@1.0.0 https://db.example/mcp --header X-MCP-Toolsets:VALUE"), "issues", "all"),
    (line(f"docker run -p VALUE -e MODE=read {IMAGE}"), "80:80", "22:22"),
    (line("db-mcp -p VALUE"), "5432", "6543"),
    (line("npx -p VALUE@1.0.0 notes"), "notes", "evil"),
    (line("npx -y notes@1.0.0 VALUE"), "staging", "production"),
    (line("sh -c 'gh issue VALUE'"), "comment", "delete"),
    (variable("DB_PASSWORD"), "/run/secrets/db", "./keys/db"),
    (variable("DB_PASSWORD"), "$DB_PASSWORD", "$ADMIN_PW"),
    (variable("ALLOW_SECRETS"), "never", "always"),
    (variable("KMS_KEY"), "alias/dev", "alias/prod"),
    (line("node -e 'const token = VALUE()'"), "read", "send"),
    (variable("RUN_USER"), "1000:1000", "0:0"),
])
def test_a_plain_value_is_shown_and_its_change_is_named(project, server, before, after):
    project.servers(notes=server(before))
    project.approve()
    project.servers(notes=server(after))
    shown = changes(project.gate(status=1))[0]
    assert before in shown and after in shown


SECRET = [
    line("db-mcp /Password:VALUE"), line("db-mcp postgres://app:12#VALUE@db.example/x"),
    variable("DB_PASSWORD_PROD"), variable("DB_PASSWORT"), variable("AWS_SECRET_ACCESS_KEY"),
    variable("API_KEY"), variable("PGPASSWORD"), line("db-mcp --password VALUE"), line("db-mcp --auth-token=VALUE"),
    line("db-mcp postgres://app:VALUE@db.example/x"), line("db-mcp --dsn app:VALUE@tcp(db.example:3306)/x"),
    line("db-mcp jdbc:oracle:thin:app/VALUE@db.example:1521/x"), line("db-mcp 'Server=db;Password=VALUE;X=1'"),
    line("""db-mcp --config '"{\\"accessToken\\":\\"VALUE\\"}"'"""), line("db-mcp https://db.example/?api_key=VALUE"),
    line("db-mcp -H 'Authorization: Bearer VALUE'"), line("sh -c 'TOKEN=VALUE db-mcp'"),
    line("sh -c 'sshpass -p VALUE ssh h.example mcp'"), line("npx --token VALUE notes@1.0.0"),
    line("sh -c 'sqlplus app/VALUE@db.example'"), line("sh -c 'curl -b session=VALUE https://db.example'"),
    lambda value: {**NOTES, "oauth": {"clientSecret": value}},
]
DOUBTFUL = [
    variable("ANYTHING"), line("mysql-mcp -u app -pVALUE"), line("db-mcp -p VALUE"), line("db-mcp -k VALUE"),
    line("db-mcp --creds VALUE"), line("sh -c 'login -p VALUE h.example'"),
    line("db-mcp https://db.example/?k=VALUE"), line(f"docker run -e ANYTHING=VALUE {IMAGE}"),
    line("npx -y db-mcp@1.0.0 -p VALUE"), line("python -m db_mcp -p VALUE"), line("node --trace-gc /opt/a.js -p VALUE"),
    line("npx -y db-mcp@1.0.0 VALUE"), line("db-mcp db app VALUE"), line("sh -c 'db-mcp db.example app VALUE'"),
    line("db-mcp --password /VALUE"), line("sh -c 'TOKEN=./VALUE db-mcp'"), line("db-mcp --password %VALUE%"),
    lambda value: variable("DB_PASSWORD")(f"/{value}.9"), lambda value: variable("ES_USER")(f"app:{value}"),
    line("db-mcp app/VALUE7A@ORCL"), line("python -c 'one(); token=VALUE'"), line("sh -c 'TOKEN=VALUE* db-mcp'"),
    line("db-mcp --es-user app:VALUE"), line("db-mcp https://hooks.chat.example/services/T1/VALUEday"),
    lambda value: variable("ALERT_URL")(f"https://chat.example/api/webhooks/12/{value}day"),
]


def configure(project, servers, value):
    project.servers(**{f"s{number}": server(value) for number, server in enumerate(servers)})


def all_output(project, status):
    return "".join(project.text(option, status=status) for option in ("--all", "--json", "--sarif", "--markdown"))


def test_a_secret_is_masked_and_may_rotate(project):
    configure(project, SECRET, "winter")
    assert "winter" not in str(project.approve()) + project.lock
    configure(project, SECRET, "summer")
    assert "summer" not in all_output(project, 0)


def test_any_other_value_is_pinned_by_a_fingerprint_that_is_no_plain_hash(project):
    servers = [*DOUBTFUL, line("db-mcp app VALUE-A1"), line("db-mcp h.example 3306 root VALUE!pw app")]
    configure(project, servers, "winter")
    assert "winter" not in str(project.approve()) + project.lock
    assert hashlib.sha256(b"winter").hexdigest()[:8] not in project.lock
    pins = json.loads(project.lock)["servers"]
    assert pins[".mcp.json#s2"]["config"]["args"][1] != pins[".mcp.json#s3"]["config"]["args"][1]
    project.gate()
    configure(project, servers, "summer")
    assert [item["pin"] for item in project.gate(status=1)["items"]] == ["changed"] * len(servers)
    assert "summer" not in all_output(project, 1)


def test_a_command_cannot_hide_in_a_secret(project):
    project.servers(notes=launch("sh -c 'db-mcp --token one'"))
    project.approve()
    for value in ("one;env", "$(env)", "`env`", '"$(env)"', "one|sh", "one\nenv"):
        project.servers(notes={"command": "sh", "args": ["-c", f"db-mcp --token {value}"]})
        project.gate(status=1)


def test_a_finding_in_a_command_does_not_repeat_its_secret(project):
    project.hook(f"mysql -pwinter --token summer; {PIPED}")
    shown = all_output(project, 1) + str(project.approve("--accept", "SessionStart", "--reason", "Ours")) + project.lock
    assert "drop.example" in project.lock and "winter" not in shown and "summer" not in shown


@pytest.mark.parametrize("code", [
    'os.environ["DB_PASSWORD"] = "{}"', 'key = os.getenv("DB_PASSWORD", "{}")', 'get(url, auth=("me", "{}"))',
    'password: str = "{}"', 'key = environ.get("API_KEY") or "{}"',
])
def test_a_scripts_change_shows_its_code_and_not_its_password(project, code):
    project.hook("python a.py")
    project.write("a.py", code.format("winter") + "\ntoken = read()\n")
    project.approve()
    project.commit()
    project.write("a.py", code.format("summer") + "\ntoken = send(read())\n")
    shown = all_output(project, 1)
    assert "winter" not in shown and "summer" not in shown and "{+send(+}" in shown
