-- An operator's word used to outlast a rewrite of the listing. While this mark is there, Assay looks
-- for such listings when it opens the registry; see app/rewrites.h.
INSERT INTO shared_values (name, value)
SELECT 'rewrites_unchecked', 'true' WHERE EXISTS (SELECT 1 FROM record WHERE topic IN ('state', 'tested'));
