// Package web serves the live console and the replay viewer. Both are the one front end in page/.
package web

import (
	"bytes"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/netutil"
	"golang.org/x/time/rate"

	"handeye/sessions/web/archive"
)

//go:embed page
var embedded embed.FS

const (
	mostConnections = 64
	// Commands do not count against these, so that no flood can keep a stop out.
	requestsPerSecond = 500
	requestsAtOnce    = 1000
	// stallLimit is how long a client may take to send its request, or leave a part of the answer unread.
	stallLimit = 10 * time.Second
	policy     = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)

// server answers only at URL, whose path is a secret of this run.
type server struct {
	http.Server
	URL string

	routes *http.ServeMux
	pace   *rate.Limiter
	token  string
	// name is the host that was asked for, besides which only addresses and localhost are accepted.
	name string
}

// listen serves a page at an address such as "8080", ":8080" or "10.0.0.5:8080". With no host it binds to loopback,
// and with no port it takes a free one. Session returns what to show, or nil while there is nothing.
func listen(address, page string, session func() *archive.Archive, more func(*http.ServeMux)) (*server, error) {
	host, port := splitAddress(address)
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w; give a free port or one of this computer's addresses, such as 8080 or 192.168.1.5:8080", err)
	}
	s := &server{routes: http.NewServeMux(), pace: rate.NewLimiter(requestsPerSecond, requestsAtOnce), token: strings.ToLower(rand.Text()), name: host}
	bound := listener.Addr().(*net.TCPAddr)
	if bound.IP.IsUnspecified() {
		s.name, _ = os.Hostname() // without one, the computer's addresses still work
	}
	s.URL = fmt.Sprintf("http://%s/%s/", net.JoinHostPort(s.name, strconv.Itoa(bound.Port)), s.token)
	s.Handler, s.ReadTimeout, s.WriteTimeout, s.IdleTimeout, s.MaxHeaderBytes = s, stallLimit, stallLimit, time.Minute, 64<<10
	s.route(page, session)
	more(s.routes)
	go func() { _ = s.Serve(netutil.LimitListener(listener, mostConnections)) }() // it returns when the server is closed
	return s, nil
}

func splitAddress(address string) (host, port string) {
	host, port, err := net.SplitHostPort(address)
	if _, notNumber := strconv.Atoi(address); notNumber == nil {
		host, port = "", address
	} else if err != nil {
		host, port = address, "0"
	}
	if host == "" {
		host = "127.0.0.1"
	}
	return host, port
}

// ServeHTTP refuses what does not come from the page itself, or from a person following its link.
func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w = impatient{w}
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("Cache-Control", "no-store")
	token, _, slash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	case !s.knowsHost(r.Host):
		http.Error(w, "This is not the name of this server. Use the address that handeye printed.", http.StatusForbidden)
	case isForeign(r):
		http.Error(w, "Other sites may not use this page.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		http.Error(w, "The address lacks this run's token. Use the whole address that handeye printed.", http.StatusForbidden)
	case !slash:
		http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
	case r.Method != http.MethodPost && !s.pace.Allow():
		http.Error(w, fmt.Sprintf("Over %d requests a second: wait a moment, and try again.", requestsPerSecond), http.StatusTooManyRequests)
	default:
		http.StripPrefix("/"+s.token, s.routes).ServeHTTP(w, r)
	}
}

// impatient gives up on a client that stops reading, and lets a slow one take as long as it needs.
type impatient struct{ http.ResponseWriter }

func (w impatient) Write(content []byte) (written int, err error) {
	for part := range slices.Chunk(content, 1<<18) {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(stallLimit)) // every connection here supports it
		n, err := w.ResponseWriter.Write(part)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

func (w impatient) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// knowsHost refuses other names, since a site can point its own name at this computer.
func (s *server) knowsHost(hostPort string) bool {
	host, _ := splitAddress(hostPort)
	_, notAddress := netip.ParseAddr(strings.Trim(host, "[]"))
	return notAddress == nil || strings.EqualFold(host, "localhost") || strings.EqualFold(host, s.name)
}

func isForeign(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" && origin != "http://"+r.Host {
		return true
	}
	followsLink := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document"
	return strings.HasSuffix(r.Header.Get("Sec-Fetch-Site"), "-site") && !followsLink
}

func (s *server) route(page string, session func() *archive.Archive) {
	files, _ := fs.Sub(embedded, "page") // the name is valid
	s.routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, files, page) })
	s.routes.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		// Windows takes types from its registry, where other programs often spoil these.
		if kind, known := map[string]string{".js": "text/javascript", ".css": "text/css"}[path.Ext(r.URL.Path)]; known {
			w.Header().Set("Content-Type", kind+"; charset=utf-8")
		}
		http.ServeFileFS(w, r, files, r.URL.Path)
	})
	s.routes.HandleFunc("GET /api/file", func(w http.ResponseWriter, r *http.Request) { serveFile(session(), w, r) })
}

// serveFile gives a font or an image of the session, under a type that no browser will run.
func serveFile(a *archive.Archive, w http.ResponseWriter, r *http.Request) {
	var content []byte
	if a != nil {
		content = a.File(r.FormValue("name"))
	}
	if content == nil {
		http.Error(w, "The session holds no such file.", http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}
