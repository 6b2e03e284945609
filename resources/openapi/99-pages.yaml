tag: {name: Pages, description: 'HTML, for people'}

operations:
  GET /:
    query: {(with): filters, cursor: string}
  GET /mcp-servers:
    query: {q: string, tier: $RegisterTier, reachability: $Reachability, capability: $Capability, cursor: string}
  GET /skills:
    query: {q: string, category: string, cursor: string}
  GET /skills/archive:
    query: {q: string, (with): paging}
  GET /skills/archive/{number}:
    query: {q: string, cursor: string}
  GET /reviews:
    query: {(with): paging}
  GET /agents/{id}/runs:
    query: {(with): paging}
