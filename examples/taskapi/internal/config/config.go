// Package config declares the service's settings.
package config

import (
	"strings"
	"time"

	"github.com/kickgo/kickgo/kick/config"
	"github.com/kickgo/kickgo/kick/problem"
)

// Settings are all that an operator can choose. Printing them shows no secret.
type Settings struct {
	config.Listen
	Replicas

	DatabaseURL config.Secret `env:"DATABASE_URL"`
	// DatabaseConnections caps this process's pool. SQLite has one more, for writes.
	DatabaseConnections int `env:"TASKAPI_DATABASE_CONNECTIONS" default:"10" validate:"min=1"`
	// DatabaseTimeout is how long PostgreSQL has for a transaction before it counts as away.
	DatabaseTimeout time.Duration `env:"TASKAPI_DATABASE_TIMEOUT" default:"5s" validate:"gt=0"`

	Tokens config.Secret `env:"TASKAPI_TOKENS"`
	// Issuer is the OAuth server whose tokens are accepted instead.
	Issuer string `env:"TASKAPI_ISSUER"`
	// Hosts are those of the tenants. With none, any host is a tenant.
	Hosts []string `env:"TASKAPI_HOSTS"`
	// TrustedProxies may say what a caller's address, host and scheme are.
	TrustedProxies []string `env:"TASKAPI_TRUSTED_PROXIES"`
	// Origins are those of the web pages that may call the routes and the tools.
	Origins []string `env:"TASKAPI_ORIGINS"`

	// UserLimit and AddressLimit are in requests a minute. Zero is no limit.
	UserLimit    int `env:"TASKAPI_RATE_LIMIT" default:"10000" validate:"min=0"`
	AddressLimit int `env:"TASKAPI_ADDRESS_RATE_LIMIT" default:"20000" validate:"min=0"`

	Timeout    time.Duration `env:"TASKAPI_TIMEOUT" default:"30s" validate:"gt=0"`
	DrainDelay time.Duration `env:"TASKAPI_DRAIN_DELAY" validate:"min=0"`

	// AIProvider switches the assistant on. Without AIURL and AIKey it uses its maker's own variables.
	AIProvider string        `env:"TASKAPI_AI_PROVIDER" validate:"omitempty,oneof=openai anthropic"`
	AIModel    string        `env:"TASKAPI_AI_MODEL"`
	AIURL      string        `env:"TASKAPI_AI_URL"`
	AIKey      config.Secret `env:"TASKAPI_AI_KEY"`

	// Database is what DatabaseURL names.
	Database Database `env:"-"`
	// Users are the entries of Tokens.
	Users []User `env:"-"`
}

// Load reads the environment and .env, or else the vars of a test.
func Load(vars map[string]string) (Settings, error) {
	s, err := config.Load[Settings](config.Options{Vars: vars})
	if err == nil {
		s.parse() // Check has found no fault
	}
	return s, err
}

// NeedsLocalToken reports whether nothing says who may call, so that the service must make a token.
func (s Settings) NeedsLocalToken() bool { return s.Issuer == "" && len(s.Users) == 0 }

// Check adds what tags cannot say to the report of bad settings.
func (s Settings) Check() []problem.FieldError { return s.parse() }

// parse works out the settings that have a syntax of their own. No fault quotes a secret.
func (s *Settings) parse() (found faults) {
	database, databaseErr := parseDatabase(strings.TrimSpace(s.DatabaseURL.Reveal()))
	found.add("DATABASE_URL", databaseErr)
	users, userErrs := parseUsers(strings.TrimSpace(s.Tokens.Reveal()))
	found.add("TASKAPI_TOKENS", userErrs...)
	hosts, hostsErr := parseHosts(s.Hosts)
	found.add("TASKAPI_HOSTS", hostsErr)
	found.add("TASKAPI_ORIGINS", checkOrigins(s.Origins))
	s.Database, s.Users, s.Hosts, s.Issuer = database, users, hosts, strings.TrimSpace(s.Issuer)

	// With both, one name could mean two people, who would share their tasks.
	found.refuse(s.Issuer != "" && len(s.Users) > 0, "TASKAPI_TOKENS", "and TASKAPI_ISSUER are both set: keep one")
	found.refuse((s.AIProvider == "") != (s.AIModel == ""), "TASKAPI_AI_PROVIDER", "and TASKAPI_AI_MODEL go together: set both or neither")
	s.checkReplicas(&found)
	return found
}

type faults []problem.FieldError

func (f *faults) add(name string, errs ...error) {
	for _, err := range errs {
		if err != nil {
			f.refuse(true, name, err.Error())
		}
	}
}

func (f *faults) refuse(wrong bool, name, message string) {
	if wrong {
		*f = append(*f, problem.FieldError{Field: name, Message: message})
	}
}
