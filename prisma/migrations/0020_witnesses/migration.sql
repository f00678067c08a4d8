CREATE TABLE witnesses (
  key text COLLATE "C" PRIMARY KEY,
  url text,
  seal text,
  size bigint NOT NULL DEFAULT 0,
  note text,
  refusal text
);
