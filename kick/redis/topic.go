package redis

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"log/slog"
	"time"
)

// A Topic carries messages of type T, as JSON, to the topics of the same name on the other
// replicas. Each gets a message once and in its sender's order, or is told that it missed some.
type Topic[T any] struct{ sender *sender }

// NewTopic returns the topic with the given name. Make each once, in a constructor.
func NewTopic[T any](c *Client, name string) *Topic[T] {
	s := &sender{wake: make(chan struct{}, 1), link: link{
		client: c, id: rand.Text(), logger: c.logger.With("topic", name),
		channel: fmt.Sprintf("%stopic:%d:%s", c.prefix, c.server.Options().DB, name), // Redis shares channels among its databases
	}}
	c.workers.add(s.logger.With("side", "publish"), s.run)
	return &Topic[T]{s}
}

// Publish sends a message to the other replicas, and not to this topic's own listeners: the
// caller tells those, which works without Redis. It never waits. Messages that cannot be sent,
// or that come while 4 MiB are waiting, are dropped, and the other replicas are told of a gap.
func (t *Topic[T]) Publish(message T) {
	line, err := json.Marshal(message)
	if err != nil {
		t.sender.logger.Error("a message cannot be encoded", "error", err)
	}
	t.sender.enqueue(line)
}

// Listen has receive called with each message from another replica, until the app stops. After
// a gap, in which messages may have been lost on either side, missed is called. The calls come
// one at a time, and should not block.
func (t *Topic[T]) Listen(receive func(T), missed func()) {
	s := t.sender
	l := &listener{link: s.link, greet: s.signal, missed: missed, receive: func(line []byte) error {
		var message T
		err := json.Unmarshal(line, &message)
		if err == nil {
			receive(message)
		}
		return err
	}}
	s.client.workers.add(s.logger.With("side", "listen"), l.run)
}

// A link is one topic's place on a channel. What it sends there is a frame: a line with its id,
// a line with its state, and a line for each message.
type link struct {
	client  *Client
	channel string
	id      string
	logger  *slog.Logger
}

// The words of a frame's state.
const (
	stateGap  = "gap"  // the sender has dropped messages
	stateLast = "last" // it is stopping, so its silence means nothing
)

const (
	// Every topic sends a frame at least this often. That is how a listener knows that its own
	// connection works, and that no replica has died with messages unsent.
	heartbeat = time.Second
	// retry is the pause after a failure.
	retry = 200 * time.Millisecond
)

// silence is how long a listener goes without a frame before it suspects a gap.
func (l link) silence() time.Duration { return 4*heartbeat + l.client.timeout }
