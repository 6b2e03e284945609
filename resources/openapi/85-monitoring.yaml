tag: {name: Monitoring, description: Whether the registry is up and its evidence is fresh}

operations:
  GET /healthz:
    name: getHealth
    200: {status: ok, version: string}
  GET /readyz:
    name: getReadiness
    200: $Readiness
    503: $Readiness
    503 application/problem+json: $Problem
  GET /metrics:
    name: getMetrics
    200 text/plain: string
  GET /data/build_report.json:
    name: getBuildReport
    200: $BuildReport

schemas:
  Freshness:
    finished_at: $Time|null
    succeeded_at: $Time|null
    age_seconds: $Count
    misdated?: boolean
    stale: boolean
  Readiness: {(with): $Freshness, status: ready|stale, detail: string|null}
  JobCounts:
    jobs: $Count
    succeeded: $Count
    failed: $Count
    postponed: $Count
    running: $Count
    due: $Count
    overdue: $Count
  LatestPublication: {number: $Count, published_at: $Time}
  BuildReport:
    generated_at: $Time
    refresh: $Freshness
    publication: $LatestPublication|null
    totals: $JobCounts
    sources:
      - name: string
        summary: string|null
        (with): $JobCounts
        last_success_at: $Time|null
        next_run_at: $Time|null
        turns: {done: $Count, failed: $Count, postponed: $Count, skipped: $Count}
        quotas:
          - name: string
            host: string
            limit: $Count|null
            remaining: $Count|null
            resets_at: $Time|null
            closed_until: $Time|null
            requests: $Count
        failures:
          - subject: string
            reason: string|null
            failures: $Count
            failed_at: $Time|null
            last_success_at: $Time|null
            next_try_at: $Time|null
        failures_omitted: $Count
