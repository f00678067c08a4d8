CREATE TABLE logins (
  code text COLLATE "C" PRIMARY KEY,
  request text NOT NULL,
  sender text NOT NULL,
  until bigint NOT NULL,
  denied boolean NOT NULL
);
CREATE INDEX logins_until_idx ON logins (until);
