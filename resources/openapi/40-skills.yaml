tag: {name: Skills, description: The heat ranking of skills}

queries:
  ranking:
    q: string -- Words that must all occur
    category: string
    (with): paging

operations:
  GET /v1/rankings:
    name: listRankings
    query: {q: string -- Only those with a skill that has these words, (with): paging}
    200:
      rankings:
        - (with): $RankingHead
          entry_count: $Count
          matches: [{rank: $Count, id: string, name: string, heat: $Score}]
      next_cursor: $Cursor
  GET /v1/rankings/live:
    name: getLiveRanking
    about: The status is 200 when the state is unavailable too. Without a limit, the whole ranking is sent.
    query: {(with): ranking}
    200: $Ranking
  GET /v1/rankings/{number}:
    name: getRanking
    path: {number: integer -- The number of its publication}
    query: {(with): ranking}
    200: $Ranking
  GET /skills/{id}.zip:
    name: downloadSkill
    200 application/zip: any
    problems: 403
  POST /v1/skills/{id}/usage:
    name: reportUsage
    body: {action: view|copy}
    200: {counted: boolean -- A browser's visit counts once a day}

schemas:
  RankingHead:
    id: $Count|null
    state: live-fresh|live-stale|unavailable
    generated_at: $Time|null
    age_hours: number|null
    hours_past_sla: number|null
    sla_hours: number
    archived: boolean -- Whether a later ranking has taken its place
    superseded_at?: $Time
    state_when_superseded?: live-fresh|live-stale
  Ranking:
    (with): $RankingHead
    reason?: string -- Why it is unavailable
    digest: $Digest|null -- Of the proof, as its publication signed it
    proof: $RankingProof|null
    withheld: $Count -- Places whose skills are no longer public
    cautions:
      (about): By id, each entry that is denied, or has another risk, since the ranking was signed
      (others):
        denied: boolean
        risk_deduction: $Count
    entries:
      - rank: $Count
        id: string
        name: string
        heat: $Score
        base: $Score
        risk_deduction: $Score
        quality: $Score
        eligible: boolean
        breakdown: $HeatBreakdown
        category: string
        repo: string|null
        content_digest: $Digest
        texts: [{language: string, title: string, summary: string, machine_written: boolean}]
    next_cursor: $Cursor
  RankingProof:
    id: $Count
    generated_at: $Time
    method: string
    languages: string[]
    min_entries: $Count
    entry_digests: $Digest[]
  HeatBreakdown:
    momentum: $Score|null
    freshness: $Score|null
    breadth: $Score|null
    quality: $Score|null
    usage: $Score|null
  SkillText:
    title: string|null
    summary: string|null
    written_by: string
    model: string|null
    machine_written: boolean
  Heat:
    score: $Score|null
    base: $Score|null
    risk_deduction: $Score|null
    quality: $Score|null
    breakdown: $HeatBreakdown
    eligible: boolean
    lacks: string[] -- What keeps it out of the ranking
    category: string
    texts: $SkillText{} -- By language
    downloadable: boolean
    source:
      repo: string|null
      path: string|null
      commit: string|null
      url: $WebUrl|null
      license: string|null
      author: string|null
      changed_at: $Time|null
      is_missing: boolean
    scan: $Scan|null
    method: string
  Scan:
    digest: $Digest|null
    complete: boolean
    scanned_at: $Time
    worst_severity: $Severity|null
    finding_count: $Count
    findings: $Finding[]
    behaviour?: $Behaviour
  Behaviour:
    hosts: $BehaviourItem[] -- That its code contacts
    reads: $BehaviourItem[] -- Private files and the like
    variables: $BehaviourItem[] -- Of the environment, and named like secrets
    commands: $BehaviourItem[]
    cut_short: boolean
  BehaviourItem: {name: string, file: string, line: $Count}
