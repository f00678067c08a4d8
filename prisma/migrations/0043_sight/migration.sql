-- A projection: whose steps each disposition or reveal names, and the newest of them.
CREATE TABLE oversight_callers (
  record bigint NOT NULL,
  caller text COLLATE "C" NOT NULL,
  newest bigint NOT NULL,
  PRIMARY KEY (record, caller)
);
CREATE INDEX oversight_callers_caller_idx ON oversight_callers (caller);
