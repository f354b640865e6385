package database

import (
	"context"
	"database/sql"
	"errors"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
)

// An AttachmentStore is a tasks.AttachmentStore.
type AttachmentStore struct{ db *DB }

// NewAttachmentStore returns the store of db.
func NewAttachmentStore(db *DB) *AttachmentStore { return &AttachmentStore{db} }

// Add implements tasks.AttachmentStore.
func (s *AttachmentStore) Add(ctx context.Context, o tasks.Owner, task int64, file tasks.Attachment, content []byte) (int64, error) {
	return s.db.writeTask(ctx, o, task, func(ctx context.Context, tx querier, _ tasks.Task) (int64, error) {
		var count int
		if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM attachments WHERE task = $1`, task).Scan(&count); err != nil {
			return 0, err
		}
		if count >= tasks.MaxAttachments {
			return 0, tasks.ErrFull
		}
		return scanID(tx.QueryRowContext(ctx, `INSERT INTO attachments (task, name, type, content) VALUES ($1, $2, $3, $4) RETURNING id`,
			task, file.Name, file.ContentType, content))
	})
}

// List implements tasks.AttachmentStore.
func (s *AttachmentStore) List(ctx context.Context, o tasks.Owner, task int64) ([]tasks.Attachment, error) {
	return s.db.readTask(ctx, o, task, func(ctx context.Context, tx querier) ([]tasks.Attachment, error) {
		return queryAll(ctx, tx, scanAttachment, `SELECT id, name, type, length(content) FROM attachments WHERE task = $1 ORDER BY id`, task)
	})
}

// Get implements tasks.AttachmentStore.
func (s *AttachmentStore) Get(ctx context.Context, o tasks.Owner, task, id int64) (file tasks.Attachment, content []byte, err error) {
	content, err = s.db.readTask(ctx, o, task, func(ctx context.Context, tx querier) (data []byte, err error) {
		err = tx.QueryRowContext(ctx, `SELECT id, name, type, length(content), content FROM attachments WHERE task = $1 AND id = $2`, task, id).
			Scan(&file.ID, &file.Name, &file.ContentType, &file.Size, &data)
		return data, err
	})
	return file, content, orNoAttachment(err)
}

// Delete implements tasks.AttachmentStore.
func (s *AttachmentStore) Delete(ctx context.Context, o tasks.Owner, task, id int64) error {
	_, err := s.db.writeTask(ctx, o, task, func(ctx context.Context, tx querier, _ tasks.Task) (int64, error) {
		return scanID(tx.QueryRowContext(ctx, `DELETE FROM attachments WHERE task = $1 AND id = $2 RETURNING id`, task, id))
	})
	return orNoAttachment(err)
}

func orNoAttachment(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return tasks.ErrNoAttachment
	}
	return err
}
