package main

import (
	"context"
	"os"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	serveIfChild()
	os.Exit(m.Run())
}

const small size = 2

func bounded(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 8*time.Minute)
	t.Cleanup(cancel)
	return ctx
}

func TestEveryPromiseHoldsUnderASmallLoad(t *testing.T) {
	t.Parallel()
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			found := s.findings(bounded(t), small)
			if err := failures(found); err != nil || len(found) == 0 {
				t.Errorf("%v\n%s", err, table(found))
			}
		})
	}
}

func TestAPlantedLeakFailsTheMixedLoad(t *testing.T) {
	t.Parallel()
	for _, planted := range []leak{leakHeap, leakGoroutine} {
		t.Run(string(planted), func(t *testing.T) {
			t.Parallel()
			found, err := mixed(bounded(t), small/2, planted)
			if err != nil || failures(found) == nil {
				t.Errorf("%v\n%s", err, table(found))
			}
			t.Log(failures(found))
		})
	}
}
