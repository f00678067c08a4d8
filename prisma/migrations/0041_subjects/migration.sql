CREATE TABLE subjects (
  "index" bigint NOT NULL,
  trajectory text COLLATE "C" NOT NULL,
  hash text COLLATE "C" NOT NULL,
  loose text COLLATE "C" NOT NULL,
  pseudonym text COLLATE "C" NOT NULL
) PARTITION BY HASH (loose);
-- A deleted row leaves the files as a content key does: see migration 0040.
ALTER TABLE subjects ALTER trajectory SET STORAGE PLAIN, ALTER hash SET STORAGE PLAIN, ALTER loose SET STORAGE PLAIN,
  ALTER pseudonym SET STORAGE PLAIN;
DO $$ BEGIN
  FOR part IN 0..15 LOOP
    EXECUTE format('CREATE TABLE %I PARTITION OF subjects (PRIMARY KEY ("index", loose))
      FOR VALUES WITH (MODULUS 16, REMAINDER %s)', 'subjects_' || part, part);
  END LOOP;
END $$;
ALTER TABLE subjects ALTER hash SET STATISTICS 0, ALTER loose SET STATISTICS 0;
CREATE TRIGGER scrub AFTER UPDATE OR DELETE ON subjects FOR EACH ROW EXECUTE FUNCTION note_unscrubbed();
CREATE INDEX subjects_loose_hash_idx ON subjects (loose, hash);
CREATE INDEX subjects_trajectory_idx ON subjects (trajectory);
