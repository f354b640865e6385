-- +goose Up
CREATE TABLE tasks (
    -- Without AUTOINCREMENT the id of a deleted task could come back, and a retried delete
    -- or an old subscription would then reach another task.
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    tenant   TEXT    NOT NULL,
    owner    TEXT    NOT NULL,
    title    TEXT    NOT NULL COLLATE NOCASE,
    priority INTEGER NOT NULL,
    tags     TEXT    NOT NULL, -- a JSON array
    due      TEXT,             -- YYYY-MM-DD, which sorts as text
    done     INTEGER NOT NULL
) STRICT;

CREATE INDEX tasks_by_owner ON tasks (tenant, owner, id);

-- +goose Down
DROP TABLE tasks;
