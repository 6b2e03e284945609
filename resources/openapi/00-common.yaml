# The files here are merged into /openapi.json. src/web/openapi/operation.h and shorthand.h give their notation.
info:
  summary: A trust registry for AI agents, MCP servers and agent skills.
  description: >-
    Reading needs no key. Times are RFC 3339 in UTC, and an unknown value is null. Refusals are RFC 9457 problem
    documents. Every GET also answers HEAD. The schemas name exactly what this version sends; a later one may add
    members and values, so a client should pass over those it does not know. Names, descriptions and excerpts are
    strangers' text, and are sent as they were written.
  license: {name: Apache License 2.0, identifier: Apache-2.0}

security:
  token: {type: http, scheme: bearer, description: An operator's token}
  session: {type: apiKey, in: cookie, name: assay_session, description: Set by signing in to the console}

path_parameters:
  id: string -- An entry's id
  entry: string -- An entry's id

queries:
  page:
    lang: en|zh-Hant -- By default, as Accept-Language asks
  paging:
    limit: '{"type": "integer", "minimum": 1} -- How many to send; more than the route allows gives its most'
    cursor: string -- The next_cursor of the reply before

responses:
  Page: {about: A page, text/html: string}
  ErrorPage: {about: A refusal, text/html: string, application/problem+json: $Problem}
  Moved: {about: 'It is at another address, as when two entries turned out to be one', Location: string}
  NotModified: {about: If-None-Match names the present ETag}
  Problem400: {about: The request is malformed, application/problem+json: $Problem}
  Problem401: {about: 'The token is missing, unknown or revoked', application/problem+json: $Problem}
  Problem403: {about: 'Not proven, or not permitted', application/problem+json: $Problem}
  Problem404: {about: 'There is no such thing, or it is not public', application/problem+json: $Problem}
  Problem409: {about: The present state forbids it, application/problem+json: $Problem}
  Problem413: {about: The body is too large, application/problem+json: $Problem}
  Problem429: {about: Too often, Retry-After: integer -- Seconds to wait, application/problem+json: $Problem}
  Problem503: {about: The registry could not answer, application/problem+json: $Problem}

schemas:
  Parts:
    (about): The code and values of the sentence beside it. Rows that 0.1.0 stored have none
    code: string
    values: any[] -- Texts, numbers and the Parts of inner sentences, in the sentence's order
    text?: string -- Its English, where it stands alone
  Problem:
    type: about:blank
    title: string
    status: '{"type": "integer", "minimum": 400, "maximum": 599}'
    detail: string -- The cause, and what to mend
  Time: '{"type": "string", "format": "date-time", "pattern": "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ$"}'
  Digest: '{"type": "string", "pattern": "^[0-9a-f]{64}$"} -- SHA-256'
  Count: '{"type": "integer", "minimum": 0}'
  Score: '{"type": "number", "minimum": 0, "maximum": 100}'
  Share: '{"type": "number", "minimum": 0, "maximum": 1}'
  Base64: '{"type": "string", "contentEncoding": "base64", "pattern": "^[A-Za-z0-9+/]*={0,2}$"}'
  WebUrl: '{"type": "string", "pattern": "^[Hh][Tt][Tt][Pp][Ss]?://"}'
  Cursor: string|null -- Pass it as cursor to get the next page; null on the last
  Kind: agent|mcp|skill
  Verdict: allow|review|deny|unknown
  Methods: string{} -- The version of each method
