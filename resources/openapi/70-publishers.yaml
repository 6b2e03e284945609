tag: {name: Publishers, description: 'Listing an agent by proving its domain, and showing its badge'}

operations:
  GET /v1/submissions/nonce:
    name: getNonce
    query: {domain!: string -- The host that will serve the proof}
    200: $Nonce
    problems: 403
  POST /v1/submissions/nonce:
    name: requestNonce
    query: {domain: string -- In place of the body}
    body?: {domain: string}
    200: $Nonce
    problems: 403
  POST /v1/submissions:
    name: submit
    about: First serve the nonce at its challenge_url. A refusal says what to mend, and leaves the nonce usable.
    body: $Submission
    200: $OwnEntry
    201: $OwnEntry
    202: $OwnEntry -- The changes wait for an operator
    problems: 403 404 409
  GET /badge/{id}.svg: {name: getTrustBadge, 200 image/svg+xml: string}
  GET /badge/{id}-grade.svg: {name: getGradeBadge, 200 image/svg+xml: string}
  GET /badge/trust/{entry}.svg: {name: getTrustBadgeOfAnyId, 200 image/svg+xml: string}
  GET /badge/{id}.json: {name: getTrustShield, 200: $Shield}
  GET /badge/{id}-grade.json: {name: getGradeShield, 200: $Shield}
  GET /badge/trust/{entry}.json: {name: getTrustShieldOfAnyId, 200: $Shield}

schemas:
  Nonce:
    domain: string
    nonce: string -- To be served as the whole body of challenge_url
    token: string -- Secret; the submission repeats it
    expires_at: $Time
    challenge_url: $WebUrl
  OwnEntry:
    (with): $Entry
    update_held?: boolean -- Changes wait for an operator
    update_declined?: {declined_at: $Time, reason: string}
  Submission:
    (about): A new listing needs a name and a homepage. In an update, what is left out is kept and null drops it.
    domain: string
    nonce: string
    token: string
    action?: submit|rerun|withdraw|status
    id?: string
    kind?: agent|mcp
    name?: string
    description?: string|null
    category?: string|null
    repo?: string|null
    homepage?: string -- On the proven domain
    pricing_url?: string|null
    endpoint?: string|null
    interfaces?: string[]|string|null
    auth?: string[]|string|null
    capabilities?: string[]|string|null
    npm_package?: string|null
    pypi_package?: string|null
    hn_search_term?: string|null
    fingerprints?: $Fingerprint[]|string[]|null
  Shield:
    (about): For shields.io's endpoint badge.
    schemaVersion: '{"type": "integer", "const": 1}'
    label: string
    message: string
    color: string
