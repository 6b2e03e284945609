sources = files(
  'quota.c',
  'battery/judge.c', 'battery/probe.c',
  'mcp/http_stream.c', 'mcp/oauth.c', 'mcp/opening.c', 'mcp/program.c', 'mcp/request.c', 'mcp/session.c',
  'mcp/survey.c', 'mcp/transport.c', 'mcp/transport_sse.c', 'mcp/transport_stdio.c',
  'mcp/transport_streamable.c',
  'sources/backlink.c', 'sources/github.c', 'sources/github_api.c', 'sources/github_repos.c',
  'sources/github_signatures.c', 'sources/hn.c', 'sources/npm_downloads.c', 'sources/osv.c',
  'sources/packages.c', 'sources/public_actions.c', 'sources/pypistats.c', 'sources/releases.c',
  'sources/scorecard.c', 'sources/skill_repo.c', 'sources/source.c', 'sources/survey.c',
  'trials/a2a.c', 'trials/command.c', 'trials/endpoint.c', 'trials/probe_run.c', 'trials/probe_target.c',
  'trials/task_run.c',
)
