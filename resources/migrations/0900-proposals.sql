-- Entries for which a move may be proposed have a key now. This has them indexed again.
UPDATE entries SET evidence_order = -1 WHERE state IN (4, 5);
