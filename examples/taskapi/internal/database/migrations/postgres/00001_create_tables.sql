-- +goose Up
-- COLLATE "C" compares bytes, as SQLite does, whatever the server's locale.
CREATE TABLE tasks (
    id           BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant       TEXT COLLATE "C" NOT NULL,
    owner        TEXT COLLATE "C" NOT NULL,
    title        TEXT             NOT NULL,
    folded_title TEXT COLLATE "C" NOT NULL,
    priority     INTEGER          NOT NULL,
    tags         JSONB            NOT NULL,
    due          TEXT COLLATE "C", -- YYYY-MM-DD; a DATE has no year 0000
    done         BOOLEAN          NOT NULL
);

CREATE INDEX tasks_by_owner ON tasks (tenant, owner, id);

CREATE TABLE attachments (
    id      BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    task    BIGINT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    name    TEXT   NOT NULL,
    type    TEXT   NOT NULL,
    content BYTEA  NOT NULL
);

CREATE INDEX attachments_by_task ON attachments (task);

-- +goose Down
DROP TABLE attachments;
DROP TABLE tasks;
