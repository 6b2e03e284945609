tag: {name: Proofs, description: Signed publications and attestations}

operations:
  GET /v1/publications:
    name: listPublications
    query: {(with): paging}
    200: {publications: '$Publication[]', next_cursor: $Cursor, keys: '$PublicKey[]'}
  GET /v1/publications/{number}:
    name: getPublication
    path: {number: string -- Its number or latest}
    200: {(with): $Publication, entries: '$PublishedEntry[]'}
    problems: 400
  GET /data/publications.json:
    name: getSignedExport
    200: {signers: '$KeyHistory[]', denials: '$SignedDenials[]', publications: '$Publication[]', entries: '$PublishedEntry[]'}
  GET /v1/entries/{id}/attestation:
    name: attestEntry
    200: $Envelope
  GET /data/attestations/{id}.json:
    name: getReviewAttestation
    200: $Envelope
  GET /data/attestations/{id}/{version}.json:
    name: getReviewVersionAttestation
    200: $Envelope
    problems: 400
  GET /v1/attestations/keys:
    name: getKeys
    200: {(with): $KeyHistory, current: $Digest}
  GET /v1/attestations/status/{id}/{digest}:
    name: getAttestationStatus
    path: {digest: $Digest -- Of the attested content}
    query: {nonce: string -- Repeated in the signed answer to show that it is fresh}
    200: $Envelope

schemas:
  Envelope:
    (about): A DSSE envelope.
    payloadType: string
    payload: $Base64
    signatures: [{keyid: $Digest, sig: $Base64}]
  PublicKey: {id: $Digest, algorithm: Ed25519, public_key: string, first_used_at: $Time}
  KeyRevocation: {revoked_at: $Time, reason: string|null}
  KeyHistory:
    keys: $PublicKey[]
    rotations: $Envelope[]
    revoked_keys: $KeyRevocation{} -- By the key's id
  SignedDenials:
    (about): For a gate, the registry's policy and the hashes of the names that it denies without showing them.
    statement: {format: string, publication: string, policy: string|null, keys: object, 'decisions?': '$Decision[]'}
    key_id: string
    signature: string
  Publication:
    number: $Count
    digest: $Digest
    signature: $Base64
    manifest:
      format: string
      number: $Count
      previous: $Digest|null
      published_at: $Time
      position: $Count -- The last row of the record that it covers
      rows_digest: $Digest
      entry_count: $Count
      entries_digest: $Digest
      denials?: string -- The format of the list of denials that its exports have
      key_id: $Digest
      methods: $Methods
      parameters: string{} -- The settings that change results
      retained?: {entries_from: $Count, record_from: $Count, position: $Count, rows_digest: $Digest|null}
      ranking: {live: boolean, eligible: $Count, required: $Count, digest: $Digest|null, summary: string}
  PublishedEntry:
    digest: $Digest -- Of the document's RFC 8785 form
    document: $PublishedDocument|null -- Null when it would tell of an entry that is no longer public
  PublishedSignal: {value: any, (with): $Observation}
  PublishedDocument:
    id: string
    first_row: $Count
    last_row: $Count
    added_at: $Time
    claims: object -- Named as an entry's members
    former_repos?: string[]
    credit?: string
    state: $State
    decided_state: $State
    decided_at: $Time
    operator_decided?: boolean
    admitted: $Admission
    is_submission?: boolean
    link_confirmed?: boolean
    signals: $PublishedSignal{}
    axes: object{} -- Each method's working state, which is of that method's version
    trust: $Trust
    health: {score: $Score|null}
