sources = files(
  'arguments.c', 'audit.c', 'backup.c', 'c2pa.c', 'cli.c', 'collect.c', 'complete.c', 'console.c', 'decide.c',
  'diff.c', 'discover.c', 'drift.c', 'enrich.c', 'events.c', 'explain.c', 'export.c',
  'help.c', 'history.c', 'import.c', 'import_counts.c', 'inspect.c', 'inspect_report.c',
  'list.c', 'lookup.c', 'manual.c', 'mcp.c', 'output.c', 'policy.c', 'proposals.c', 'prune.c', 'publish.c',
  'rank.c', 'rebuild.c', 'refresh.c', 'routes.c', 'scan.c', 'scan_report.c', 'serve.c', 'settings.c',
  'show.c', 'skills.c', 'status.c', 'stop_signals.c', 'submit.c', 'sweep_report.c', 'sync.c',
  'target_options.c', 'verify.c', 'webhook.c',
  'admin/disputes.c', 'admin/log.c', 'admin/operators.c', 'admin/updates.c',
  'company/guard.c',
  'reviews/attestation.c', 'reviews/connection.c', 'reviews/print_scorecard.c', 'reviews/probe.c',
  'reviews/read.c', 'reviews/run.c', 'reviews/write.c',
  'gate/commands.c', 'gate/json.c', 'gate/markdown.c', 'gate/sarif.c', 'gate/text.c', 'gate/wording.c',
)
