-- +goose Up
-- A process that started before the third migration can still write to this file, and knows
-- nothing of folded_title. Its new tasks get an empty one, and with this so do those it renames.
-- +goose StatementBegin
CREATE TRIGGER forget_stale_fold AFTER UPDATE OF title ON tasks
WHEN NEW.title <> OLD.title COLLATE BINARY AND NEW.folded_title = OLD.folded_title
BEGIN
    UPDATE tasks SET folded_title = '' WHERE id = NEW.id;
END;
-- +goose StatementEnd

-- +goose Down
DROP TRIGGER forget_stale_fold;
