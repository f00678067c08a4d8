CREATE TABLE subjects (
  "index" bigint PRIMARY KEY,
  trajectory text COLLATE "C" NOT NULL,
  hash text COLLATE "C" NOT NULL,
  loose text COLLATE "C" NOT NULL,
  pseudonym text COLLATE "C" NOT NULL
);
CREATE INDEX subjects_loose_hash_idx ON subjects (loose, hash);
CREATE INDEX subjects_trajectory_idx ON subjects (trajectory);
