-- Keys compare as bytes: that is faster, and an upgrade of the system's locales cannot reorder an index.
CREATE TABLE records (
  "index" bigint PRIMARY KEY,
  chain text COLLATE "C" NOT NULL,
  kind text COLLATE "C" NOT NULL,
  time bigint NOT NULL,
  key text COLLATE "C",
  bytes text NOT NULL,
  leaf bytea NOT NULL,
  seal text
);
CREATE INDEX records_chain_index_idx ON records (chain, "index");
CREATE INDEX records_key_index_idx ON records (key, "index") WHERE key IS NOT NULL;

CREATE TABLE payloads (
  "index" bigint PRIMARY KEY,
  trajectory text COLLATE "C",
  body text NOT NULL
);
CREATE INDEX payloads_trajectory_idx ON payloads (trajectory);

CREATE TABLE tree_nodes (
  level integer NOT NULL,
  "index" bigint NOT NULL,
  hash bytea NOT NULL,
  PRIMARY KEY (level, "index")
);

-- This stops mistakes. The tables' owner can drop a trigger; verification is what catches that.
CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '% is append-only', TG_TABLE_NAME USING ERRCODE = 'restrict_violation';
END
$$;
CREATE TRIGGER records_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON records
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
CREATE TRIGGER tree_nodes_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON tree_nodes
  FOR EACH STATEMENT EXECUTE FUNCTION refuse_change();
