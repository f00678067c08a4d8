-- Below this index, people's words were stored as typed, and an erasure did not look at them.
CREATE TABLE uncut_texts (
  below bigint PRIMARY KEY,
  unscreened text[] NOT NULL DEFAULT '{}'
);
INSERT INTO uncut_texts SELECT "index" + 1 FROM records ORDER BY "index" DESC LIMIT 1;

-- Texts that an erasure took because they quoted a value. `erasure` is the index of its record.
CREATE TABLE destroyed_texts (
  "index" bigint PRIMARY KEY,
  erasure bigint NOT NULL
);
CREATE INDEX destroyed_texts_erasure_idx ON destroyed_texts (erasure);

-- The steps that read a memory entry, by the trajectory that wrote it.
CREATE INDEX records_reads_idx ON records (split_part(split_part(bytes, '"entry":{"chain":"', -1), '"', 1))
  WHERE strpos(bytes, '"entry":{"chain":"') > 0;
