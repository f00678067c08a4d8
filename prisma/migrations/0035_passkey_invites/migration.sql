CREATE TABLE passkey_invites (
  person text COLLATE "C" PRIMARY KEY,
  token_hash text COLLATE "C" NOT NULL,
  entry text,
  inviter text COLLATE "C" NOT NULL,
  version integer NOT NULL,
  expires bigint NOT NULL,
  key text COLLATE "C"
);
CREATE UNIQUE INDEX passkey_invites_token_hash_key ON passkey_invites (token_hash);
