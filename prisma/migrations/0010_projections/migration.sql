-- Everything here is made from the records, and `holdfast rebuild` makes it again.
CREATE TABLE projection_cursor (
  id integer PRIMARY KEY,
  format integer NOT NULL,
  generation text NOT NULL,
  next bigint NOT NULL
);

CREATE TABLE marks (
  mark text COLLATE "C" NOT NULL,
  block integer NOT NULL,
  bits bit(8192) NOT NULL,
  PRIMARY KEY (mark, block)
);

CREATE TABLE search_keys (
  key text COLLATE "C" NOT NULL,
  first bigint NOT NULL,
  others bigint[],
  PRIMARY KEY (key, first)
);

CREATE TABLE counters (
  period text COLLATE "C" NOT NULL,
  start bigint NOT NULL,
  name text COLLATE "C" NOT NULL,
  count bigint NOT NULL,
  last_index bigint NOT NULL,
  last_time bigint NOT NULL,
  PRIMARY KEY (period, start, name)
);

CREATE TABLE trajectory_summaries (
  id text COLLATE "C" PRIMARY KEY,
  first bigint NOT NULL UNIQUE,
  group_name text COLLATE "C",
  summary text NOT NULL
);
CREATE INDEX trajectory_summaries_group_idx ON trajectory_summaries (group_name, first) WHERE group_name IS NOT NULL;

CREATE TABLE exception_motions (
  "index" bigint PRIMARY KEY,
  trajectory text COLLATE "C" NOT NULL,
  agent text COLLATE "C" NOT NULL,
  time bigint NOT NULL,
  expires bigint NOT NULL,
  outcome text COLLATE "C" NOT NULL
);
CREATE INDEX exception_motions_open_idx ON exception_motions (expires, "index") WHERE outcome = 'open';

CREATE TABLE review_items (
  "index" bigint PRIMARY KEY,
  group_id text COLLATE "C" NOT NULL,
  kind text COLLATE "C" NOT NULL,
  state text COLLATE "C" NOT NULL,
  awaits text COLLATE "C"
);
CREATE INDEX review_items_awaits_idx ON review_items (awaits) WHERE awaits IS NOT NULL;

CREATE TABLE review_groups (
  id text COLLATE "C" PRIMARY KEY,
  kind text COLLATE "C" NOT NULL,
  subject text NOT NULL,
  open bigint NOT NULL
);
CREATE INDEX review_groups_open_idx ON review_groups (kind, open, id) WHERE open > 0;

CREATE TABLE dispositions (
  step bigint NOT NULL,
  record bigint NOT NULL,
  PRIMARY KEY (step, record)
);

INSERT INTO projection_cursor VALUES (1, 1, 'first', 0);
