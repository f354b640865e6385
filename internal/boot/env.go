package boot

import (
	"os"
	"strings"
)

// Env returns an environment variable without the spaces that shells and editors leave around it.
func Env(name string) string { return strings.TrimSpace(os.Getenv(name)) }
