CREATE TABLE places (id text PRIMARY KEY);

-- A post has no place. A comment, and a reply to the post itself, have no root.
CREATE TABLE messages (
  id              text PRIMARY KEY,
  place           text REFERENCES places,
  root            text,
  reply_to        text,
  author          text NOT NULL,
  body            text NOT NULL,
  like_count      integer NOT NULL DEFAULT 0,
  created_at      timestamptz NOT NULL DEFAULT now(),
  idempotency_key text
);
CREATE INDEX messages_by_place ON messages (place, created_at) WHERE root IS NULL;
CREATE INDEX messages_by_root ON messages (root, created_at) WHERE root IS NOT NULL;
CREATE UNIQUE INDEX messages_by_key ON messages (author, idempotency_key) WHERE idempotency_key IS NOT NULL;

CREATE TABLE likes (
  liker   text,
  message text REFERENCES messages,
  PRIMARY KEY (liker, message)
);
