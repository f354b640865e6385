package kick_test

import (
	"net"
	"sync"
	"testing"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestEveryConnectionMadeDuringShutdownIsAnswered(t *testing.T) {
	t.Parallel()
	for range 5 {
		s := run(t, behindAProxy(), testapp.Modules(routing.Post("/", says("ok"))))
		var began, clients sync.WaitGroup
		for range 16 {
			began.Add(1)
			begin := sync.OnceFunc(began.Done)
			clients.Go(func() {
				defer begin()
				for {
					conn, err := net.DialTimeout("tcp", s.Addr().String(), 200*time.Millisecond)
					if err != nil {
						return
					}
					if _, err := post(conn); err != nil {
						t.Error(err)
					}
					_ = conn.Close()
					begin()
				}
			})
		}
		began.Wait()
		expect.NoError(t, s.stop())
		clients.Wait()
	}
}
