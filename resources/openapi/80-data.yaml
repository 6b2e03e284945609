tag: {name: Data, description: 'Whole files, feeds, and what describes this registry'}

queries:
  feed:
    kind: $EventKind
    cursor: string -- From the feed's own link to its next page

operations:
  GET /data/entries.csv:
    name: exportCsv
    query:
      (with): filters
      bom: boolean -- Begin with a byte order mark, without which Excel misreads UTF-8
    200 text/csv: string
  GET /data/latest.json:
    name: getLatestAgents
    200:
      generated_at: $Time
      position: $Count -- The last row of the record that it reflects
      methods: $Methods
      total: $Count
      agents: $FlatEntry[]
  GET /data/agents/{id}.json: {name: getFlatEntry, 200: $FlatEntry}
  GET /feed.json: {name: getJsonFeed, query: {(with): feed}, 200 application/feed+json: $Feed}
  GET /feed.xml: {name: getAtomFeed, query: {(with): feed}, 200 application/atom+xml: string}
  GET /agents/{id}/feed.json: {name: getEntryJsonFeed, query: {(with): feed}, 200 application/feed+json: $Feed}
  GET /agents/{id}/feed.xml: {name: getEntryAtomFeed, query: {(with): feed}, 200 application/atom+xml: string}
  GET /sitemap.xml: {name: getSitemap, 200 application/xml: string}
  GET /sitemap-{number}.xml: {name: getSitemapPart, path: {number: integer -- From 1}, 200 application/xml: string}
  GET /robots.txt: {name: getRobots, 200 text/plain: string}
  GET /llms.txt: {name: getGuideForModels, 200 text/plain: string}
  GET /openapi.json: {name: getOpenApi, 200: object}
  GET /static/{name}: {name: getStaticFile, 200 */*: any}
  GET /.well-known/agent-index.json:
    name: getAgentIndex
    200:
      name: string
      url: string|null
      description: string
      software: {name: Assay, version: string}
      methods: $Methods
      routes: [{method: string, path: string, summary: string}]
      openapi_url: string
      public_keys: $PublicKey[]
      submissions:
        admit: auto|review|closed
        nonce_url: string
        submit_url: string
        challenge_path: string
        allow_http: boolean
        nonce_valid_seconds: $Count
        steps: string[]
        fields: [{name: string, type: '{"enum": ["array", "string"]}', required: boolean, max_characters: $Count, description: string|null}]
        actions: [{name: string, description: string}]
        example: object
        limits: {client: $Quota|null, site: $Quota|null}

schemas:
  Quota: {limit: $Count, seconds: $Count}
  FlatEntry:
    (about): An entry with HVTracker's member names.
    slug: string
    name: string
    kind: $Kind
    rank: $Count|null -- By trust, among its kind
    repo: string|null
    url: $WebUrl|null
    description: string|null
    category: string|null
    npm_package: string|null
    pypi_package: string|null
    listing_status: $State
    trust_score: $Score|null
    trust_ceiling: $Score|null
    trust_breakdown: $TrustBreakdown
    evidence_grade: $Grade
    score: $Score|null -- Health
    warnings: $Warning[]
    stars: $Count|null
    forks: $Count|null
    pushed_at: $Time|null
    commits_30d: $Count|null
    license: string|null
    archived: boolean|null
    weekly_downloads: $Count|null
    scorecard_score: number|null
    has_provenance: boolean|null
    signed_commits_ratio: $Share|null
    hn_mentions_30d: $Count|null
    public_actions_30d: $Count|null
    observed_at: $Time|null
    credit: string|null
  Feed:
    version: https://jsonfeed.org/version/1.1
    title: string
    home_page_url: string
    feed_url: string
    next_url?: string
    language: string
    authors: [{name: string}]
    items:
      - id: string
        url: string
        title: string
        content_text: string
        date_published: $Time
        tags: $EventKind[]
        _assay: {event: $Event}
