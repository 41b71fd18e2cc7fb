/** The database's format version is the number of these that it has had. Released ones never change. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE projects (seq INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE) STRICT;

  CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    workspace TEXT NOT NULL,
    title TEXT NOT NULL,
    mode TEXT NOT NULL,
    rules TEXT NOT NULL DEFAULT '[]',
    input_tokens INTEGER NOT NULL DEFAULT 0,
    output_tokens INTEGER NOT NULL DEFAULT 0,
    context_tokens INTEGER NOT NULL DEFAULT 0,
    updated_at INTEGER NOT NULL,
    untrusted INTEGER NOT NULL DEFAULT 0,
    has_written INTEGER NOT NULL DEFAULT 0,
    owner TEXT -- the process that is running a turn in it
  ) STRICT;
  CREATE INDEX chats_by_workspace ON chats (workspace, updated_at);
  CREATE INDEX chats_running ON chats (owner) WHERE owner IS NOT NULL;

  CREATE TABLE seen_urls (
    chat_id TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    url TEXT NOT NULL,
    PRIMARY KEY (chat_id, url)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE messages (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    chat_id TEXT NOT NULL REFERENCES chats ON DELETE CASCADE,
    body TEXT NOT NULL
  ) STRICT;
  CREATE INDEX messages_by_chat ON messages (chat_id);

  -- Trigrams find parts of identifiers, and words in languages written without spaces.
  CREATE VIRTUAL TABLE message_text USING fts5 (text, tokenize = 'trigram remove_diacritics 1');
  CREATE TRIGGER forget_text AFTER DELETE ON messages BEGIN
    DELETE FROM message_text WHERE rowid = old.seq;
  END;

  -- A call's record and its result are one row, so neither can exist without the other.
  CREATE TABLE calls (
    seq INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    chat_id TEXT,
    turn_id TEXT NOT NULL,
    workspace TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    owner TEXT, -- the process that has yet to finish it
    tool TEXT NOT NULL,
    status TEXT NOT NULL,
    action TEXT NOT NULL,
    outcome TEXT,
    decider TEXT,
    duration_ms REAL,
    sources TEXT,
    effects TEXT NOT NULL DEFAULT '[]',
    args TEXT NOT NULL,
    output TEXT NOT NULL DEFAULT '',
    preview TEXT,
    images TEXT
  ) STRICT;
  CREATE INDEX calls_by_chat ON calls (chat_id);
  CREATE INDEX calls_by_workspace ON calls (workspace);
  CREATE INDEX calls_by_turn ON calls (turn_id);
  CREATE INDEX calls_unfinished ON calls (owner) WHERE owner IS NOT NULL;

  CREATE TABLE checkpoints (
    seq INTEGER PRIMARY KEY,
    call_id TEXT NOT NULL UNIQUE,
    made_at INTEGER NOT NULL,
    bytes INTEGER NOT NULL
  ) STRICT;

  CREATE TABLE changes (
    seq INTEGER PRIMARY KEY,
    call_id TEXT NOT NULL REFERENCES checkpoints (call_id) ON DELETE CASCADE,
    path TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0,
    undone_at INTEGER
  ) STRICT;
  CREATE INDEX changes_by_call ON changes (call_id, path);

  CREATE TABLE tool_pins (
    source TEXT NOT NULL,
    project TEXT NOT NULL,
    tool TEXT NOT NULL,
    text TEXT NOT NULL,
    PRIMARY KEY (source, project, tool)
  ) STRICT;

  CREATE TABLE mcp_accepted (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    digest TEXT NOT NULL,
    PRIMARY KEY (project, name)
  ) STRICT;

  CREATE TABLE mcp_tools (
    project TEXT NOT NULL,
    name TEXT NOT NULL,
    tools TEXT NOT NULL,
    PRIMARY KEY (project, name)
  ) STRICT;

  CREATE TABLE dismissed_suggestions (
    workspace TEXT NOT NULL,
    tool TEXT NOT NULL,
    folder TEXT NOT NULL,
    PRIMARY KEY (workspace, tool, folder)
  ) STRICT;
  `,
];
