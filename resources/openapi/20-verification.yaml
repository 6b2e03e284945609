tag: {name: Verification, description: The automated checks of what an entry says about itself}

operations:
  GET /v1/entries/{id}/runs:
    name: listRuns
    query: {(with): paging}
    200: {runs: '$Run[]', next_cursor: $Cursor}
  GET /v1/stats:
    name: getPassRates
    200:
      battery_version: string
      generated_at: $Time
      entries: $Count
      statuses: {verified: $Count, listed: $Count, failed: $Count, dead: $Count}
      runs: $Count
      outcomes: {pass: $Count, partial: $Count, fail: $Count, unreachable: $Count}
      aborted_runs: $Count
      pass_rate: $Share|null
      checks:
        homepage: $CheckRate
        pricing: $CheckRate
        endpoint: $CheckRate
        auth: $CheckRate
        capabilities: $CheckRate

schemas:
  CheckRate: {pass: $Count, fail: $Count, skip: $Count, pass_rate: $Share|null -- Skips apart}
  Verification:
    status: $VerificationStatus
    summary: string
    summary_parts?: $Parts
    passed_at: $Time|null
    expires_at: $Time|null
    last_run: $LastRun|null
  Check: {id: $CheckId, result: $CheckResult, reason: string, 'reason_parts?': $Parts}
  RunHead: {outcome: $RunOutcome, reason: string, 'reason_parts?': $Parts, finished_at: $Time, version: string}
  LastRun: {(with): $RunHead, checks: '$Check[]'}
  Run:
    (with): $RunHead
    row: $Count
    started_at: $Time
    claims_digest: $Digest
    checks:
      - (with): $Check
        trail: [{url: string, address: string|null, status: integer|null, ms: $Count}]
