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
func (s *AttachmentStore) Add(ctx context.Context, o tasks.Owner, task int64, file tasks.Attachment, content []byte) (id int64, err error) {
	err = s.db.writeTask(ctx, o, task, func(ctx context.Context, tx querier, _ tasks.Task) error {
		var count int
		if err := tx.QueryRowContext(ctx, `SELECT count(*) FROM attachments WHERE task = $1`, task).Scan(&count); err != nil {
			return err
		}
		if count >= tasks.MaxAttachments {
			return tasks.ErrFull
		}
		return tx.QueryRowContext(ctx, `INSERT INTO attachments (task, name, type, content) VALUES ($1, $2, $3, $4) RETURNING id`,
			task, file.Name, file.ContentType, content).Scan(&id)
	})
	return id, err
}

// List implements tasks.AttachmentStore.
func (s *AttachmentStore) List(ctx context.Context, o tasks.Owner, task int64) (files []tasks.Attachment, err error) {
	err = s.db.readTask(ctx, o, task, func(ctx context.Context, tx querier) (err error) {
		files, err = queryAll(ctx, tx, scanAttachment, `SELECT id, name, type, length(content) FROM attachments WHERE task = $1 ORDER BY id`, task)
		return err
	})
	return files, err
}

// Get implements tasks.AttachmentStore.
func (s *AttachmentStore) Get(ctx context.Context, o tasks.Owner, task, id int64) (file tasks.Attachment, content []byte, err error) {
	err = s.db.readTask(ctx, o, task, func(ctx context.Context, tx querier) error {
		return tx.QueryRowContext(ctx, `SELECT id, name, type, length(content), content FROM attachments WHERE task = $1 AND id = $2`, task, id).
			Scan(&file.ID, &file.Name, &file.ContentType, &file.Size, &content)
	})
	return file, content, orNoAttachment(err)
}

// Delete implements tasks.AttachmentStore.
func (s *AttachmentStore) Delete(ctx context.Context, o tasks.Owner, task, id int64) error {
	return orNoAttachment(s.db.writeTask(ctx, o, task, func(ctx context.Context, tx querier, _ tasks.Task) error {
		return tx.QueryRowContext(ctx, `DELETE FROM attachments WHERE task = $1 AND id = $2 RETURNING id`, task, id).Scan(&id)
	}))
}

func orNoAttachment(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return tasks.ErrNoAttachment
	}
	return err
}
