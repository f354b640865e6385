package mcp_test

import (
	"os"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) {
	if mode := os.Getenv(gateChildVariable); mode != "" {
		os.Exit(gateRunChild(mode))
	}
	goleak.VerifyTestMain(m)
}
