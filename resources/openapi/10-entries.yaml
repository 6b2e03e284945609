tag: {name: Entries, description: 'What is known of each agent, MCP server and skill'}

queries:
  filters:
    q: string -- Words, each of which must begin a word of the entry
    kind: $Kind
    category: string
    state: $State -- Only public states match anything
    sort: trust|health|id|name|newest|match -- Best first, unknown last, and equal scores by id; match by default with q, and otherwise trust

operations:
  GET /v1/lookup:
    name: lookUp
    about: A target that matches nothing public is answered with 200 and the verdict unknown.
    query:
      target!: string -- An id, a registry name, a repository or endpoint URL, npm:NAME, pypi:NAME, a purl or a digest
      kind: $Kind -- The kind to prefer when several match
      include: entry -- Adds the entry itself
    200: $Answer
  GET /v1/entries:
    name: listEntries
    query: {(with): filters, limit: '{"type": "integer", "minimum": 1, "default": 100} -- At most 500 are sent', cursor: string -- The next_cursor of the reply before}
    200: {entries: '$Entry[]', next_cursor: $Cursor}
  GET /v1/entries/{id}:
    name: getEntry
    200: $Entry
  GET /v1/entries/{id}/history:
    name: getHistory
    query: {(with): paging}
    200: {id: string, history: '$HistoryRow[]', next_cursor: $Cursor}
  GET /v1/events:
    name: listEvents
    query: {entry: string -- Only this entry's, kind: $EventKind, (with): paging}
    200: {events: '$Event[]', next_cursor: $Cursor}
    problems: 404

schemas:
  Answer:
    verdict: $Verdict
    reasons: $Reason[] -- Gravest first
    undecided: boolean -- Whether something that the policy asks about could not be checked
    evidence: {observed_at: $Time|null, age_days: $Count|null}
    id: string|null -- Null unless a public entry matches
    kind: $Kind|null
    matched_by: string|null -- Such as id, endpoint or package
    others: string[] -- The ids of other public entries that match
    url: string|null
    attestation_url: string|null
    review_attestation_url: string|null
    version: string|null -- Of the release that the answer is about
    release: $AskedRelease|null
    next: string|null -- What to run when too little is known
    entry?: $Entry|$Delisted|null
    policy?: string|null -- The requirements of the registry, and the waivers that bear on this answer
    decisions?: $Decision[] -- Those that may bear on it
    disowned?: boolean -- Whether the package that was asked about turned out not to be the entry's
  Delisted:
    (about): All that is told of an entry that is delisted, or hidden and denied, and of a package that has none.
    lifecycle: {state: delisted|denied|unlisted|disowned}
    release?: $AskedRelease
  AskedRelease:
    (about): What is known of the release that a look-up names.
    purl: string
    version: string|null
    standing: checked|unchecked|missing|null -- Null when the answer goes by the name alone
    advisories: $ReleaseAdvisory[]
    advisories_are_known: boolean
    reading: $Release|null
  ReleaseAdvisory:
    id: string
    aliases: string[]
    severity: $Severity|null
    summary: string|null
    fixed_in: string[]
    malware?: boolean
    dependency?: string -- The purl of the dependency that it is in
  Release:
    package?: string -- A purl without a version
    version: string|null
    status: read|resolved|missing
    seen_at: $Time
    is_newest?: boolean
    digest?: string
    published_at?: $Time|null
    withdrawal?: yanked|deprecated|null
    provenance?: string|boolean|null -- The repository that its registry says it was built from, or false
    server_name?: string|null -- The name in the MCP registry that it gives itself
    advisories?: $ReleaseAdvisory[]|null
    has_whole_graph?: boolean -- Whether indirect dependencies were checked too
    tier?: string
    tier_reason?: string
    cause?: string|null
    is_whole?: boolean -- Whether all its files were read
    tool_count?: $Count|null
    tools_digest?: string|null
    may_be_partial?: boolean
    has_dangerous_code?: boolean
    rules?: [{rule: string, severity: $Severity, message: string}]
    change?: {from: string, tools: $Count, behaviour: $Count}
  Reason:
    code: $ReasonCode
    verdict: $Verdict
    message: string
    message_parts?: $Parts
    about?: string -- The rule or advisory that it concerns
    required?: boolean -- Whether it fails a requirement of the policy
    undecided?: boolean
    waiver?: {expires_at: $Time|null}
    operator?: boolean -- No project can lift it
    accepted?: {by: string, reason: string}
    decision?: $DecisionBrief
  Entry:
    id: string
    kind: $Kind
    name: string
    description: string|null
    category: string|null
    repo: string|null -- owner/name on GitHub, or host/owner/name
    homepage: $WebUrl|null
    pricing_url: $WebUrl|null
    endpoint: $WebUrl|null
    interfaces: string[]|null
    auth: string[]|null
    capabilities: string[]|null
    npm_package: string|null
    pypi_package: string|null
    hn_search_term: string|null
    fingerprints: $Fingerprint[]|null
    identity?: string -- What makes a server or a skill the same one again
    domain?: string -- The domain that its publisher proved
    title?: string
    version?: string
    registry_name?: string
    npm_registry?: string -- The registry that its listing gives for the package
    pypi_registry?: string
    targets?: string[] -- Every address, package and image that any of its versions has named
    registry_status?: string
    cited_repo?: string -- A repository that it names, and that is another owner's
    repo_folder?: string
    same_as?: string -- The entry that it turned out to be
    repo_url: $WebUrl|null
    former_repos: string[]
    links_confirmed: boolean -- Whether its repository and packages may lend it their signals
    lifecycle:
      state: $State
      warnings: $Warning[]
      hidden: boolean
      public: boolean
      admitted: $Admission -- Only review means that its eligibility was reviewed
      added_at: $Time
      decided_at: $Time
    signals:
      stars: $CountSignal
      forks: $CountSignal
      pushed_at: {value: $Time|null, (with): $Observation}
      commits_30d: $CountSignal
      license: {value: 'string|null -- An SPDX id, NOASSERTION or NONE', (with): $Observation}
      archived: $FlagSignal
      weekly_downloads: $CountSignal
      scorecard_score: {value: number|null -- OpenSSF's out of 10, (with): $Observation}
      has_provenance: $FlagSignal
      signed_commits_ratio: {value: $Share|null, (with): $Observation}
      hn_mentions_30d: $CountSignal
      public_actions_30d: $CountSignal
      repo_gone: $FlagSignal
    observed_at: $Time|null -- Of its newest signal
    credit: string|null -- Who gathered its imported evidence
    trust: $Trust
    health: {score: $Score|null}
    advisories: $Advisories|null
    backlink: $Backlink|null
    heat: $Heat|null
    lookalike: $Warning|null
    mcp_registry: $RegistryListing|null
    openssf: $OpenSsf|null
    package_links: $PackageLink[]|null
    register: $Rating|null
    release?: $AskedRelease
    releases: $Release[]|null
    review: $ReviewSummary|null
    operator_tested: $OperatorVerdict|null
    verification: $Verification
  Fingerprint: {'type?': string|null, pattern: string, 'search_endpoint?': string|null}
  Warning:
    id: string -- The number of an eligibility rule, or lookalike
    title: string
    title_parts?: $Parts
    remedy: string
    observed_at: $Time|null
    source?: string|null
    matches?:
      - id: string|null -- The entry that it resembles; null while that is not public
        similar_name: boolean
        same_repo: boolean
        same_package: boolean
  Observation:
    observed_at: $Time|null -- Of the last answer; a failure keeps the value and this date
    source: string|null
    outcome: ok|absent|not_applicable|unavailable|error|null -- Of the latest attempt; null when none was made
    imported?: boolean
    reason?: string
    reason_parts?: $Parts
  CountSignal: {value: $Count|null, (with): $Observation}
  FlagSignal: {value: boolean|null, (with): $Observation}
  Grade: A|B|C|D -- How many kinds of evidence there are, not how good they are
  Trust:
    score: $Score|null -- Null without a repository. An unknown signal adds nothing
    ceiling: $Score|null -- The score if every unknown signal came in at its best
    grade: $Grade
    breakdown: $TrustBreakdown
    version: string
  TrustBreakdown:
    activity: $Score|null -- Out of 25
    adoption: $Score|null -- Out of 20
    transparency: $Score|null -- Out of 20
    safety: $Score|null -- Out of 20
    identity: $Score|null -- Out of 15
  Advisories:
    (with): $Observation
    count: $Count|null
    worst: $Severity|unknown|null
    releases: [{ecosystem: npm|PyPI, package: string, version: string|null}]
    items:
      - id: string
        aliases: string[]
        severity: $Severity|unknown|null
        summary: string|null
        fixed_in: string[]
        malware?: boolean
        ecosystem: npm|PyPI
        package: string
        version: string
  Backlink:
    (about): Whether a submission's repository or package points back at its domain.
    (with): $Observation
    confirmed: boolean
    by_operator: boolean
    finding: string|null
  OpenSsf:
    (with): $Observation
    score: number|null
    date: $Time|null
    checks: [{name: string, score: number|null -- Null when inconclusive, reason: string|null}]
  PackageLink:
    (with): $Observation
    ecosystem: npm|PyPI
    name: string
    version: string|null
    link: string -- How the package is tied to the repository
    meaning: string
    flagged: boolean
    counts: boolean -- Whether it lends its downloads and provenance
    names_repos: string[]|null
    built_from: string|null
    weekly_downloads: $Count|null
  OperatorVerdict:
    verdict: keep|keep_with_caveats|pass -- pass means passed over
    label: string
    by: string
    tested_at: $Time
    notes: string|null
  Finding:
    rule: string
    severity: $Severity
    category: string
    nature: suspicious|capability
    file: string
    line: $Count
    excerpt: string
    message: string
    advice: string|null
    context: string|null -- Why the severity is not the rule's own
    waiver?: string
    path?: $PathStep[] -- How a value gets from its source to where the finding is
  PathStep: {file: string, line: $Count, action: string, subject: string}
  HistoryRow:
    row: $Count
    at: $Time
    type: claim|observation|decision
    topic: string
    summary: string
    summary_parts?: $Parts
    events: $Change[]
  Change:
    kind: $EventKind
    summary: string
    summary_parts?: $Parts
    from?: string|number|null
    to?: string|number|null
    warning?: string
    advisory?: string
    outcome?: $RunOutcome
    what?: verification|review
  Event: {row: $Count, entry: string, at: $Time, cursor: string, (with): $Change}
