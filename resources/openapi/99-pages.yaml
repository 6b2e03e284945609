tag: {name: Pages, description: 'HTML, for people'}

queries:
  browsing:
    q: string
    kind: $Kind
    category: string
    state: listed|verified|warning|legacy
    sort: trust|health|name|newest
    grade: $Grade
    verification: $VerificationStatus
    tier: $RegisterTier
    cursor: string

operations:
  GET /:
    query: {(with): browsing}
  GET /search:
    query: {(with): browsing}
  GET /categories:
    query: {(with): browsing}
  GET /compare:
    query: {ids: string -- Up to four entries with commas between, q: string -- Offers others to add}
  GET /movers:
    query: {kind: $Kind}
  GET /changes:
    query: {event: $EventKind, cursor: string}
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
