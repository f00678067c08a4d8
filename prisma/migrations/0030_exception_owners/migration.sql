-- The projections' format rises with these, so they are made again from the records and no row keeps a default.
ALTER TABLE exception_motions
  ADD COLUMN owner text COLLATE "C" NOT NULL DEFAULT '',
  ADD COLUMN root text,
  ADD COLUMN ends bigint;
CREATE INDEX exception_motions_trajectory_idx ON exception_motions (trajectory);
