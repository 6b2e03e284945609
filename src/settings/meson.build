sources = files(
  'battery.c', 'c2pa.c', 'company.c', 'console.c',
  'discover.c', 'gate.c', 'jobs.c', 'mcp.c', 'net.c', 'ranking.c', 'register.c',
  'registry.c', 'retention.c', 'reviews.c', 'sandbox.c', 'scan.c', 'server.c', 'settings.c', 'site.c',
  'sitemap.c', 'sources.c', 'submissions.c', 'values.c',
)
