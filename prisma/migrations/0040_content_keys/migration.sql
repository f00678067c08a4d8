-- SQL cannot encrypt, so plain content is set aside, and lib/ledger/content/encrypt-released.ts takes it from there.
ALTER TABLE payloads RENAME TO plain_payloads;
ALTER INDEX payloads_pkey RENAME TO plain_payloads_pkey;
DROP INDEX payloads_trajectory_idx;
ALTER TABLE waiting_spans RENAME TO plain_waiting_spans;
ALTER INDEX waiting_spans_pkey RENAME TO plain_waiting_spans_pkey;
ALTER TABLE span_outlines RENAME TO plain_span_outlines;
ALTER INDEX span_outlines_pkey RENAME TO plain_span_outlines_pkey;
DROP INDEX span_outlines_judged_idx;
DO $$ BEGIN
  IF NOT EXISTS (SELECT FROM records) THEN DROP TABLE plain_payloads, plain_waiting_spans, plain_span_outlines; END IF;
END $$;

CREATE TABLE payloads (
  "index" bigint PRIMARY KEY,
  trajectory text COLLATE "C",
  key bigint NOT NULL,
  about text[] COLLATE "C",
  body bytea NOT NULL
);
CREATE INDEX payloads_trajectory_idx ON payloads (trajectory);
CREATE INDEX payloads_about_idx ON payloads USING gin (about) WHERE about IS NOT NULL;

CREATE TABLE waiting_spans (
  trajectory text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  parent text COLLATE "C",
  body bytea NOT NULL,
  PRIMARY KEY (trajectory, id)
);

CREATE TABLE span_outlines (
  trajectory text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  body bytea NOT NULL,
  judged timestamptz NOT NULL,
  PRIMARY KEY (trajectory, id)
);
CREATE INDEX span_outlines_judged_idx ON span_outlines (judged);

-- Ciphertext does not compress.
ALTER TABLE payloads ALTER body SET STORAGE EXTERNAL;
ALTER TABLE waiting_spans ALTER body SET STORAGE EXTERNAL;

CREATE TABLE wrapping_keys (
  id bigint PRIMARY KEY,
  made_for text COLLATE "C" NOT NULL,
  held_by text COLLATE "C" NOT NULL,
  wrapped bytea NOT NULL
);

-- A deleted key leaves the files only when its table is rewritten. In parts, each rewrite is short.
-- Each part has its own primary key, because pg_restore --clean fails on an inherited one.
CREATE TABLE content_keys (
  owner text COLLATE "C" NOT NULL,
  id bigint NOT NULL,
  wrapper bigint NOT NULL,
  wrapped bytea NOT NULL
) PARTITION BY HASH (owner);
ALTER TABLE content_keys ALTER owner SET STORAGE PLAIN, ALTER wrapped SET STORAGE PLAIN;
DO $$ BEGIN
  FOR part IN 0..15 LOOP
    EXECUTE format('CREATE TABLE %I PARTITION OF content_keys (PRIMARY KEY (owner, id))
      FOR VALUES WITH (MODULUS 16, REMAINDER %s)', 'content_keys_' || part, part);
  END LOOP;
END $$;

-- The planner's statistics would keep samples of them.
ALTER TABLE wrapping_keys ALTER wrapped SET STATISTICS 0;
ALTER TABLE content_keys ALTER wrapped SET STATISTICS 0;

-- The tables whose files may still hold a deleted secret. See lib/ledger/database/embedded/scrub.ts.
CREATE TABLE unscrubbed (name text COLLATE "C" PRIMARY KEY);
CREATE FUNCTION note_unscrubbed() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO unscrubbed VALUES (TG_TABLE_NAME) ON CONFLICT DO NOTHING;
  RETURN NULL;
END
$$;
CREATE TRIGGER scrub AFTER UPDATE OR DELETE ON wrapping_keys FOR EACH ROW EXECUTE FUNCTION note_unscrubbed();
CREATE TRIGGER scrub AFTER UPDATE OR DELETE ON content_keys FOR EACH ROW EXECUTE FUNCTION note_unscrubbed();
