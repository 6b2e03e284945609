sources = files(
  'brief.c', 'protocol.c', 'stdio.c', 'tools.c', 'tools_record.c', 'tools_verdict.c',
)
