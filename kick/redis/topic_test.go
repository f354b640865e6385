package redis_test

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/testserver"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/redis"
)

type note struct {
	Word    string
	Padding string  `json:",omitempty"`
	Number  float64 `json:",omitempty"`
}

// A peer is a replica with one topic. It records each word that it hears, and MISSED for a gap.
type peer struct {
	*kicktest.App
	*redis.Topic[note]
	heard, log record
}

func newPeer(t *testing.T, o redis.Options) *peer {
	t.Helper()
	p := &peer{}
	p.App = kicktest.NewWith(t, kick.Config{Logger: p.log.Logger()}, []kick.Module{shared(o, di.Provide(func(c *redis.Client) *redis.Topic[note] {
		p.Topic = redis.NewTopic[note](c, "notes")
		p.Listen(func(n note) {
			if n.Word == "panic" {
				panic("in a listener")
			}
			p.heard.add(n.Word)
		}, func() { p.heard.add("MISSED") })
		return p.Topic
	}))})
	return p
}

func (p *peer) say(words ...string) {
	for _, word := range words {
		p.Publish(note{Word: word})
	}
}

// hears holds all that p has heard to want, once the last word of it has come.
func (p *peer) hears(t *testing.T, want string) {
	t.Helper()
	if got := p.heard.await(t, want[strings.LastIndex(want, " ")+1:]); got != want {
		t.Errorf("heard %.200q, want %.200q", got, want)
	}
}

func numbered(n int) (words []string) {
	for i := range n {
		words = append(words, fmt.Sprintf("<%d>", i))
	}
	return words
}

func TestMessageReachesEachOtherReplicaOnceAndInOrder(t *testing.T) {
	t.Parallel()
	o := redis.Options{URL: testserver.Redis(t).URL}
	a, b, c := newPeer(t, o), newPeer(t, o), newPeer(t, o)
	words := append(numbered(2000), "two\nlines")
	a.say(words...)
	b.hears(t, strings.Join(words, " "))
	c.hears(t, strings.Join(words, " "))
	b.say("reply")
	a.hears(t, "reply")
}

func TestTopicsStayApartByPrefixDatabaseAndName(t *testing.T) {
	t.Parallel()
	url := "redis://" + testserver.Redis(t).Addr
	a, b := newPeer(t, redis.Options{URL: url}), newPeer(t, redis.Options{URL: url + "/0"})
	for _, o := range []redis.Options{{URL: url, Prefix: "other"}, {URL: url + "/1"}} {
		stranger, friend := newPeer(t, o), newPeer(t, o)
		stranger.say("foreign")
		friend.hears(t, "foreign")
	}
	var late record
	redis.NewTopic[note](resolve[*redis.Client](t, b.App), "other").Listen(func(n note) { late.add(n.Word) }, func() {})
	redis.NewTopic[note](resolve[*redis.Client](t, a.App), "other").Publish(note{Word: "aside"})
	late.await(t, "aside")
	a.say("ours")
	b.hears(t, "ours")
}

func TestListenerThatLostItsConnectionIsToldOfTheGap(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t)
	a, b := newPeer(t, redis.Options{URL: server.URL}), newPeer(t, redis.Options{URL: server.URL})
	if err := inspector(t, server).ClientKillByFilter(t.Context(), "TYPE", "pubsub").Err(); err != nil {
		t.Fatal(err)
	}
	b.hears(t, "MISSED")
	a.say("after")
	b.hears(t, "MISSED after")
}

func TestListenerGivesUpOnASilentConnection(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t)
	a := newPeer(t, redis.Options{URL: server.URL, Timeout: time.Second})
	server.Freeze()
	a.log.await(t, "side=listen")
	server.Thaw()
	a.heard.await(t, "MISSED")
	awaitReady(t, a.App)
}

// twoUsers returns replicas of which the first can be cut off while the second stays connected.
func twoUsers(t *testing.T) (a, b *peer, allow func(rule string)) {
	t.Helper()
	server := testserver.Redis(t)
	allow = func(rule string) {
		if err := inspector(t, server).ACLSetUser(t.Context(), "a", "on", ">secret", "~*", "&*", "+@all", rule).Err(); err != nil {
			t.Fatal(err)
		}
	}
	allow("+publish")
	b = newPeer(t, redis.Options{URL: server.URL, Timeout: 2 * time.Second})
	a = newPeer(t, redis.Options{URL: "redis://a:secret@" + server.Addr})
	a.say("before")
	b.hears(t, "before")
	return a, b, allow
}

func TestFailedPublishIsReportedAsAGapAndNeverRepeated(t *testing.T) {
	t.Parallel()
	a, b, allow := twoUsers(t)
	allow("-publish")
	a.say("lost")
	a.log.await(t, "lost Redis")
	if a.Container().Health(t.Context()) == nil {
		t.Error("a replica that cannot publish is ready")
	}
	allow("+publish")
	awaitReady(t, a.App)
	a.say("after")
	b.hears(t, "before MISSED after")
}

func TestReplicaThatGoesWithMessagesUnsentIsReportedAsAGap(t *testing.T) {
	t.Parallel()
	a, b, allow := twoUsers(t)
	allow("-publish")
	a.say("lost")
	if err := a.Shutdown(t.Context()); err != nil {
		t.Fatal(err)
	}
	b.hears(t, "before MISSED")
}

func TestShutdownSendsWhatIsQueuedAndLeavesNoGap(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t)
	a, b := newPeer(t, redis.Options{URL: server.URL}), newPeer(t, redis.Options{URL: server.URL, Timeout: 2 * time.Second})
	control, words := inspector(t, server), numbered(1000)
	if err := control.Do(t.Context(), "CLIENT", "PAUSE", patience.Milliseconds(), "WRITE").Err(); err != nil {
		t.Fatal(err)
	}
	a.say(words[0])
	eventually(t, "a frame of each is held up", func() bool {
		info := control.Info(t.Context(), "clients").Val()
		return !strings.Contains(info, "blocked_clients:0") && !strings.Contains(info, "blocked_clients:1")
	})
	a.say(words[1:]...)
	const channel = "test:topic:0:notes"
	stopped := make(chan error, 1)
	go func() { stopped <- a.Shutdown(t.Context()) }()
	eventually(t, "one is stopping", func() bool { return control.PubSubNumSub(t.Context(), channel).Val()[channel] == 1 })
	if err := errors.Join(control.ClientUnpause(t.Context()).Err(), <-stopped); err != nil {
		t.Fatal(err)
	}
	frames := control.Subscribe(t.Context(), channel)
	defer frames.Close()
	for range 8 { // heartbeats: more than it takes to miss a replica
		if _, err := frames.ReceiveMessage(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	b.hears(t, strings.Join(words, " "))
}

func TestPublishToAFrozenRedisNeitherWaitsNorPilesUp(t *testing.T) {
	t.Parallel()
	server := testserver.Redis(t)
	o := redis.Options{URL: server.URL, Timeout: time.Hour}
	a, b := newPeer(t, o), newPeer(t, o)
	server.Freeze()
	for _, word := range numbered(12) {
		a.Publish(note{Word: word, Padding: strings.Repeat("x", 1<<20)})
	}
	server.Thaw()
	if heard := b.heard.await(t, "MISSED"); strings.Count(heard, "<") > 6 { // a frame on its way, and a full queue
		t.Errorf("heard %s", heard)
	}
}

func TestMessageThatCannotBeCarriedIsAGap(t *testing.T) {
	t.Parallel()
	for name, send := range map[string]func(*testing.T, *peer){
		"not encoded": func(_ *testing.T, a *peer) { a.Publish(note{Number: math.NaN()}) },
		"not decoded": func(t *testing.T, a *peer) { redis.NewTopic[int](resolve[*redis.Client](t, a.App), "notes").Publish(7) },
		"panic":       func(_ *testing.T, a *peer) { a.say("panic") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := redis.Options{URL: testserver.Redis(t).URL}
			a, b := newPeer(t, o), newPeer(t, o)
			send(t, a)
			b.hears(t, "MISSED")
			a.say("after")
			b.hears(t, "MISSED after")
		})
	}
}
