CREATE INDEX records_expiries_idx ON records ("index") WHERE kind = 'expiry';

-- The latest time to which the clock was seen to run with no jump. Retention erases nothing far beyond it.
CREATE TABLE trusted_time (
  id integer PRIMARY KEY CHECK (id = 1),
  time bigint NOT NULL
);

-- The rest are projections, whose format rises with this, so they are made again from the records.
CREATE TABLE kept_trajectories (
  id text COLLATE "C" PRIMARY KEY,
  -- Its last step, or null once it has expired.
  "index" bigint,
  time bigint NOT NULL,
  keys text[] NOT NULL
);
CREATE INDEX kept_trajectories_index_idx ON kept_trajectories ("index") WHERE "index" IS NOT NULL;

ALTER TABLE exception_motions ADD COLUMN has_expiry boolean NOT NULL DEFAULT false;
