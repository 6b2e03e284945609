tag: {name: Company, description: "Requests, decisions, reports of use and the clients' managed settings"}

path_parameters:
  client: claude|copilot|codex|gemini

operations:
  POST /v1/requests:
    name: openRequest
    about: Only operators read a request. One for something that is allowed or blocked already is answered at once.
    body:
      target: string -- As a look-up takes it
      reason: string -- At most 4,000 characters
      requester?: string
    201: {(with): $RequestStatus, receipt: string -- Secret; it is given only now}
    problems: 403
  GET /v1/requests/{receipt}:
    name: getRequest
    200: $RequestStatus
  GET /v1/allowlists/{client}:
    name: getAllowlist
    query: {guard: boolean -- Admit local servers only behind the guard}
    200: object
    200 application/toml: string
  GET /v1/guard:
    name: getGuardAnswer
    about: The envelope's predicate has target, issued_at, expires_at, refusal, code, is_allowed, is_known, list, declared and accepted.
    query: {target!: string}
    200:
      envelope: object -- DSSE
      keys: object -- As /v1/attestations/keys gives them
    problems: 409
  POST /v1/reports:
    name: sendReport
    about: It needs a reporter's token, and replaces the last report of that name from that token's holder.
    body:
      name: string
      reporter: $Reporter
      items:
        - name: string
          kind: string
          files?: string[]
          targets?: string[] -- What a look-up would ask about it, the most exact first
          purl?: string|null
          url?: string|null
          digest?: string|null
    200: {name: string, reporter: $Reporter, items: $Count, expires_at: $Time}
    problems: 409
  GET /v1/admin/decisions:
    name: listDecisions
    query: {show: all, (with): paging}
    200:
      decisions:
        - (with): $Decision
          status: in_force|expired|replaced|undone
          ended: $DecisionEnd|null
      total: $Count
      next_cursor: $Cursor
  GET /v1/admin/uses:
    name: listUses
    about: With a target it gives `uses` and `total`, and otherwise `reports` and `things`.
    query: {target: string, show: all|unapproved|denied, (with): paging}
    200:
      uses?:
        - project: string -- The project's or the machine's name
          reporter: $Reporter
          reported_at: $Time
          name: string
          kind: string
          file: string|null
          purl: string|null
          url: string|null
          digest: string|null
      total?: $Count
      reports?: $Count
      things?:
        - target: string
          kind: string
          projects: $Count
          machines: $Count
          verdict: $Verdict
          code: string|null -- Of the reason that best says why
          id: string|null
      next_cursor: $Cursor
  GET /request:
    query: {target: string}
  GET /admin/uses:
    query: {target: string, show: all|unapproved|denied}

schemas:
  Reporter: project|machine
  RequestStatus:
    number: $Count
    target: string
    status: open|allowed|declined
    opened_at: $Time
    settled_at: $Time|null
    answer: string|null
  DecisionBrief:
    number: $Count -- Its row in the record
    target: string
    reason: string
    owner: string
    instead: string|null
    expires_at: $Time|null
  Decision:
    (with): $DecisionBrief
    decision: allow|block
    by: string
    at: $Time
    covers: [{key: string, versions: string|null}]
    digest: $Digest|null -- Of the tools or the content that were seen
    details: $Digest|null
    declared: $Digest|null -- Of the tools that its source declares
    releases: [{key: string, version: string, digest: string}]
    accepted: [{code: string|null, about: string|null, required: boolean}]
    name: string|null
    url: string|null
    commands: [[string]]
  DecisionEnd: {row: $Count, by: string, at: $Time, reason: string}
