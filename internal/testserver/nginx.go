package testserver

import (
	"errors"
	"os/exec"
	"testing"
)

// nginxMain stands in for the system's nginx.conf, and keeps all files in the server's folder.
const nginxMain = `
daemon off;
pid nginx.pid;
error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    include site.conf;
}
`

// Nginx starts nginx for this test alone, with one worker. site is given the address to listen on, and returns
// what a file in /etc/nginx/conf.d would hold. Relative paths in it are under the server's Dir,
// where files, such as a certificate, are written by name.
func Nginx(t testing.TB, site func(addr string) string, files map[string]string) *Server {
	t.Helper()
	program := find(t, "nginx", "/usr/sbin", "nginx")
	s := start(t, kind{
		unprivileged: true,
		quit:         "KILL",
		prepare: func(s *Server) error {
			err := errors.Join(s.write("nginx.conf", nginxMain), s.write("site.conf", site(s.Addr)))
			for name, content := range files {
				err = errors.Join(err, s.write(name, content))
			}
			return err
		},
		command: func(s *Server) *exec.Cmd {
			return exec.Command(program, "-p", s.Dir, "-c", "nginx.conf", "-e", "stderr") //nolint:gosec // the installed program
		},
		ready: accepts,
	})
	s.URL = "http://" + s.Addr
	return s
}
