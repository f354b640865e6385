package config

import (
	"strconv"

	"github.com/kickgo/kickgo/internal/boot"
)

// Listen holds HOST and PORT. Put it in settings that come from [Load], and give its Addr to
// kick.Config, so that a .env file can say where the app listens.
type Listen struct {
	Host string  `env:"HOST"`
	Port *uint16 `env:"PORT"`
}

// Addr returns the address, by the same rules as kick.Config's default.
func (l Listen) Addr() string {
	address := boot.Address{Host: l.Host}
	if l.Port != nil {
		address.Port = strconv.Itoa(int(*l.Port))
	}
	addr, _ := address.Resolve() // the port is a valid one
	return addr
}
