package input

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"sync"
)

// A Spool holds the files of one request end to end: in memory while they are small, and
// from then on in one temporary file. The zero value is ready.
type Spool struct {
	mu     sync.RWMutex
	memory []byte
	file   *os.File
	named  bool // the file is still in its directory
	size   int64
	closed bool
}

// Write adds to the end. It is not called once anything reads.
func (s *Spool) Write(p []byte) (int, error) {
	const inMemory = 256 << 10
	if s.size += int64(len(p)); s.size <= inMemory {
		s.memory = append(s.memory, p...)
		return len(p), nil
	}
	if s.file == nil {
		if err := s.spill(); err != nil {
			return 0, err
		}
	}
	return s.file.Write(p)
}

func (s *Spool) spill() (err error) {
	if s.file, err = os.CreateTemp("", "kick-upload-"); err != nil {
		return err
	}
	// Where an open file can lose its name, not even a killed process leaves it behind.
	s.named = os.Remove(s.file.Name()) != nil
	_, err = s.file.Write(s.memory)
	s.memory = nil
	return err
}

var errSpoolClosed = fmt.Errorf("an upload cannot be read once its request is over: %w", os.ErrClosed)

// ReadAt fails after Close whatever the size, so that a small file in a test shows what a large one would do.
func (s *Spool) ReadAt(p []byte, offset int64) (int, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	switch {
	case s.closed:
		return 0, errSpoolClosed
	case s.file != nil:
		return s.file.ReadAt(p, offset)
	}
	return bytes.NewReader(s.memory).ReadAt(p, offset)
}

// Close frees the memory and the disk.
func (s *Spool) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed, s.memory = true, nil; s.file == nil {
		return nil
	}
	err := s.file.Close()
	if s.named {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}
