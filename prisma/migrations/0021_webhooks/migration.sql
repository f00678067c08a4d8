CREATE TABLE webhook_cursors (
  endpoint text COLLATE "C" PRIMARY KEY,
  next bigint NOT NULL
);

CREATE TABLE webhook_deliveries (
  endpoint text COLLATE "C" NOT NULL,
  "index" bigint NOT NULL,
  rank integer NOT NULL,
  notice text NOT NULL,
  attempts integer NOT NULL,
  due timestamptz NOT NULL,
  PRIMARY KEY (endpoint, "index")
);
CREATE INDEX webhook_deliveries_due_idx ON webhook_deliveries (endpoint, due);

-- Lets the outbox follow the ledger without reading a single step.
CREATE INDEX records_notable_idx ON records ("index") WHERE kind IN ('motion', 'vote', 'fork');
