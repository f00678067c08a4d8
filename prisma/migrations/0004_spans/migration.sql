CREATE TABLE waiting_traces (
  trajectory text COLLATE "C" PRIMARY KEY,
  caller text NOT NULL,
  arrivals integer NOT NULL,
  examined integer NOT NULL,
  last_arrival timestamptz NOT NULL,
  leased_until timestamptz NOT NULL
);

CREATE TABLE waiting_spans (
  trajectory text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  parent text COLLATE "C",
  body text NOT NULL,
  PRIMARY KEY (trajectory, id)
);

CREATE TABLE span_outlines (
  trajectory text COLLATE "C" NOT NULL,
  id text COLLATE "C" NOT NULL,
  body text NOT NULL,
  judged timestamptz NOT NULL,
  PRIMARY KEY (trajectory, id)
);
CREATE INDEX span_outlines_judged_idx ON span_outlines (judged);
