-- `sent` is the place in the events up to which this receiver has been told.
CREATE TABLE webhooks (
    id {serial},
    url TEXT NOT NULL,
    secret TEXT NOT NULL,
    filter TEXT NOT NULL,
    sent TEXT NOT NULL
);
