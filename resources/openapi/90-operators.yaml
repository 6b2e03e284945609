tag: {name: Operators, description: "Disputes, and the console's reads and actions for scripts"}

path_parameters:
  action: string -- A name from /v1/admin/actions
  queue: requests|outdated|candidates|updates|disputes|proposals|warnings|probes|reviews|drafts|discovered
  receipt: string -- The secret that opening the dispute or the request gave

operations:
  POST /v1/entries/{id}/disputes:
    name: openDispute
    about: Only operators read a dispute, and it changes nothing in the entry.
    body:
      topic: $DisputeTopic
      message: string -- At most 4,000 characters
      evidence_url?: $WebUrl
      contact?: string
    201: {(with): $DisputeStatus, receipt: string -- Secret; it is given only now}
    problems: 403
  GET /v1/disputes/{receipt}:
    name: getDispute
    200: $DisputeStatus
  GET /v1/admin/actions:
    name: listActions
    200:
      actions:
        - name: string
          summary: string
          fields: [{name: string, type: string, list: boolean, required: boolean}]
  POST /v1/admin/actions/{action}:
    name: performAction
    about: A script can neither give nor retract a tested verdict, which is a person's word.
    body?: object -- The action's fields
    200: object -- What was decided on, as it now stands
    problems: 403 409
  GET /v1/admin/queues:
    name: listQueues
    200: {queues: [{name: string, title: string, summary: string, count: $Count}]}
  GET /v1/admin/queues/{queue}:
    name: getQueue
    query: {(with): paging}
    200:
      items: [{id: string|null -- The entry, name: string, (others): any}]
      next_cursor: $Cursor
  GET /v1/admin/entries:
    name: listAllEntries
    query: {q: string, kind: $Kind, state: $State, (with): paging}
    200: {entries: '$EntryBrief[]', next_cursor: $Cursor}
  GET /v1/admin/entries/{id}:
    name: getEntryRecord
    query: {(with): paging}
    200:
      (with): $EntryBrief
      entry: $Entry
      claims: object
      has_links: boolean -- It is a submission that names a repository or package
      link_confirmed: boolean
      update: $HeldUpdate|null
      disputes: $Dispute[]
      reviews: object[]
      history:
        - (with): $HistoryRow
          by: string
          reason: string|null
          retracted_by: integer|null
          retractable: boolean
          body: object
      next_cursor: $Cursor
  GET /v1/admin/status:
    name: getOperatorStatus
    query: {limit: integer -- How many failures to name for each source}
    200: $BuildReport
  GET /v1/admin/policy:
    name: getPolicy
    200:
      source: database|file|defaults
      text: string|null
      sha256: $Digest
      fault?: string -- With one, no policy is in force and look-ups fail
      doubts?: string[] -- Why a waiver does nothing
      doubts_parts?: $Parts[]
  GET /v1/admin/log:
    name: getActionLog
    query: {operator: string, (with): paging}
    200:
      lines:
        - number: $Count
          at: $Time
          operator: string
          via: console|script|command
          token: integer|null
          action: string
          subject: string|null
          detail: string|null
          reason: string|null
      next_cursor: $Cursor
  GET /admin:
    query: {done: integer -- The line of the log to confirm}
  GET /admin/sign-in:
    query: {back: string -- The console's page to go to afterwards}

schemas:
  DisputeTopic: details|evidence|finding|review|ownership|removal|other
  DisputeStatus:
    number: $Count
    id: string|null -- The entry; null for its sender once it is not public
    topic: $DisputeTopic
    status: open|upheld|declined
    opened_at: $Time
    settled_at: $Time|null
    answer: string|null
  Dispute:
    (with): $DisputeStatus
    message: string
    evidence_url: $WebUrl|null
    contact: string|null
    settled_by: string|null
  HeldUpdate:
    number: $Count
    id: string
    name: string
    submitted_at: $Time
    changes: [{field: string, from: any, to: any}]
  EntryBrief:
    id: string
    kind: $Kind
    name: string
    description: string|null
    repo: string|null
    repo_url: $WebUrl|null
    homepage: string|null
    endpoint: string|null
    npm_package: string|null
    pypi_package: string|null
    domain: string|null -- What its submitter proved
    state: $State
    hidden: boolean
    hidden_via: string|null
    public: boolean
    admitted: string
    added_at: $Time
    warnings: $Warning[]
    failed_checks: [{title: string, reason: string|null, 'reason_parts?': $Parts}]
    trust_score: $Score|null
    stars: integer|null
    license: string|null
    claims_sha256: $Digest -- Repeat it in a decision, which is then refused if the claims have changed
    moves: string[] -- The states that an operator may move it to
