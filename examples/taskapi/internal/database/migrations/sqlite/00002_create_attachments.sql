-- +goose Up
CREATE TABLE attachments (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    task    INTEGER NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
    name    TEXT    NOT NULL,
    type    TEXT    NOT NULL,
    content BLOB    NOT NULL
) STRICT;

CREATE INDEX attachments_by_task ON attachments (task);

-- +goose Down
DROP TABLE attachments;
