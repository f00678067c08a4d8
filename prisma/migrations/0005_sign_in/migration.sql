CREATE TABLE sign_in_accounts (
  person text COLLATE "C" PRIMARY KEY,
  listed_since integer NOT NULL,
  invite_hash text COLLATE "C" NOT NULL,
  invite_expires bigint,
  password_hash text,
  issuer text COLLATE "C",
  subject text COLLATE "C"
);
CREATE UNIQUE INDEX sign_in_accounts_invite_hash_key ON sign_in_accounts (invite_hash);
CREATE UNIQUE INDEX sign_in_accounts_issuer_subject_key ON sign_in_accounts (issuer, subject);

CREATE TABLE sign_in_sessions (
  token_hash text COLLATE "C" PRIMARY KEY,
  person text COLLATE "C" NOT NULL,
  listed_since integer NOT NULL,
  invite_hash text COLLATE "C",
  expires bigint NOT NULL
);

CREATE TABLE sign_in_attempts (
  key text COLLATE "C" PRIMARY KEY,
  count integer NOT NULL,
  expires bigint NOT NULL
);
CREATE INDEX sign_in_attempts_expires_idx ON sign_in_attempts (expires);
