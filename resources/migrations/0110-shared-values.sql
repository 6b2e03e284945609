-- What all machines of a registry must agree on.
CREATE TABLE shared_values (
    name {key} PRIMARY KEY,
    value TEXT NOT NULL
);

INSERT INTO shared_values (name, value)
SELECT 'signing_key_id', id FROM signing_keys
ORDER BY first_used_at DESC, id IN (SELECT next_key FROM key_rotations) DESC LIMIT 1;
