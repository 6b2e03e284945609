tag: {name: MCP, description: 'Ratings of MCP servers, the MCP registry API, and this registry as an MCP server'}

queries:
  deleted:
    include_deleted: boolean -- Also versions that were deleted upstream, of servers that are still public

operations:
  GET /v1/entries/{id}/register:
    name: getRating
    200:
      id: string
      register: $Rating|null
      instructions: string|null
      tools: any[]|null -- As the server sent them
      capability_evidence: $CapabilityEvidence[]|null
      poisoning: $Finding[]|null
      history:
        - row: $Count
          at: $Time
          source: string
          digest: $Digest
          tool_count: $Count
          is_first: boolean
          changes: $ToolChange[]|null
          lines: string[]|null -- The changes in words
  GET /v0.1/servers:
    name: listServers
    query:
      search: string -- A part of the name
      version: string -- One version, or latest
      updated_since: string -- An RFC 3339 time; deleted versions are then included
      (with): deleted
      limit: '{"type": "integer", "minimum": 1, "default": 30} -- At most 100 are sent'
      cursor: string -- The nextCursor of the reply before
    200: $ServerList
  GET /v0.1/servers/{name}/versions:
    name: listServerVersions
    path: {name: string -- Its name with the slash as %2F}
    query: {(with): deleted}
    200: $ServerList
  GET /v0.1/servers/{name}/versions/{version}:
    name: getServerVersion
    path: {name: string -- Its name with the slash as %2F, version: string -- A version or latest}
    query: {(with): deleted}
    200: $ServerVersion
  GET /v0.1/servers/{namespace}/{name}/versions:
    name: listServerVersionsByParts
    query: {(with): deleted}
    200: $ServerList
  GET /v0.1/servers/{namespace}/{name}/versions/{version}:
    name: getServerVersionByParts
    path: {version: string -- A version or latest}
    query: {(with): deleted}
    200: $ServerVersion
  POST /mcp:
    name: callMcp
    about: JSON-RPC 2.0, without sessions or streams. The method tools/list gives each tool's own schemas.
    body: $RpcRequest|$RpcRequest[]
    200: $RpcReply|$RpcReply[]
    202: none
    400: $RpcReply
    404: $RpcReply
    problems: 403
  OPTIONS /mcp:
    name: preflightMcp
    204: none
    problems: 403

schemas:
  Rating:
    reachability: $Reachability|null
    tier: $RegisterTier
    tier_reason: string
    cause: string|null -- Why no whole tool list was read
    cause_parts?: $Parts
    digest: $Digest|null -- Of the tool list
    tool_count: $Count|null
    prompt_count: $Count|null
    resource_count: $Count|null
    auth_posture: $AuthPosture
    auth: $AuthSeen|null
    capabilities: $Capability[] -- What its tools could do if misused
    findings: $FindingCounts|null
    poisoning: [{rule: string, severity: $Severity, message: string}]
    server: $ServerInfo|null
    method_version: string
    inspected_at: $Time|null
    listed_at: $Time|null
    listed_from: string|null
    changed_at: $Time|null
    listing_is_old: boolean -- Whether the latest inspection failed to read the list
  FindingCounts: {critical: $Count, high: $Count, medium: $Count, low: $Count}
  ServerInfo: {name: string|null, version: string|null, protocol_version: string|null, transport: string|null}
  AuthSeen:
    local?: boolean
    answers_strangers?: boolean
    asks?: boolean
    status?: integer|null
    oauth?: $OAuth|null
    plain_http?: boolean
  OAuth: {metadata_url: string, authorization_servers: 'string[]|null', scopes: 'string[]|null'}
  CapabilityEvidence: {capability: $Capability, evidence: string, 'evidence_parts?': $Parts, tool: string}
  ToolChange: {tool: string|null, change: added|removed|changed, path: string|null, before: any, after: any}
  RegistryListing: {name: string, latest: string|null, status: string|null, versions_url: string}
  ServerList:
    servers: $ServerVersion[]
    metadata: {count: $Count, 'nextCursor?': string}
  ServerVersion:
    server:
      (about): A server.json, as its publisher wrote it.
      name: string
      version: string
      (others): any
    _meta:
      (about): Beside the official member is one of ours, named by the setting registry.meta_key.
      io.modelcontextprotocol.registry/official: {status: string, publishedAt: string, updatedAt: string, isLatest: boolean}
      (others):
        id: string
        state: $State
        trust: $Trust
        register: $Rating|null
        verification: $VerificationStatus
        observedAt: $Time|null
        url: string
        verdict: $Verdict
        reasons: $Reason[]
  RpcRequest: {jsonrpc: '2.0', 'id?': string|integer, method: string, 'params?': object}
  RpcReply:
    jsonrpc: '2.0'
    id?: string|integer|null
    result?: object
    error?: {code: integer, message: string, 'data?': any}
