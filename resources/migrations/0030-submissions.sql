-- Neither table is part of the record, and rows are deleted once they are of no more use.

CREATE TABLE nonces (
    nonce {key} PRIMARY KEY,
    domain TEXT NOT NULL,
    token_digest TEXT NOT NULL,
    expires_at BIGINT NOT NULL,
    is_used BIGINT NOT NULL
);
CREATE INDEX nonces_by_expiry ON nonces (expires_at);

-- Kept here so that the limits hold across restarts and across servers.
CREATE TABLE submission_quotas (
    subject {key} PRIMARY KEY,
    resets_at BIGINT NOT NULL,
    spent BIGINT NOT NULL
);
CREATE INDEX submission_quotas_by_reset ON submission_quotas (resets_at);
