package web

import (
	"bufio"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fxamacker/cbor/v2"

	"handeye/input"
	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/sessions/web/feed"
)

// served is a console whose session is played by the test.
type served struct {
	t        *testing.T
	url      string
	feed     *cbor.Encoder
	commands chan input.Event
}

func serve(t *testing.T) *served {
	fromSession, toConsole := io.Pipe()
	fromConsole, toSession := io.Pipe()
	ended := make(chan error)
	go func() { ended <- Console("", fromSession, toSession) }()
	t.Cleanup(func() {
		_ = toConsole.Close()
		if err := <-ended; err != nil {
			t.Error(err)
		}
		_ = toSession.Close()
	})
	var greeting feed.Greeting
	decoder := cbor.NewDecoder(fromConsole)
	if err := decoder.Decode(&greeting); err != nil || !strings.HasPrefix(greeting.URL, "http://127.0.0.1:") {
		t.Fatal(greeting, err)
	}
	s := &served{t, greeting.URL, cbor.NewEncoder(toConsole), make(chan input.Event, 1000)}
	go func() {
		for e := (input.Event{}); decoder.Decode(&e) == nil; e = (input.Event{}) {
			s.commands <- e
		}
	}()
	return s
}

func (s *served) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// begin opens a sitting. The second message is not taken until the first has been acted on.
func (s *served) begin() {
	dir := s.t.TempDir()
	file, err := os.Create(filepath.Join(dir, sessions.JournalFile))
	s.must(err)
	s.must(journal.Create(file, &journal.Session{Files: map[string][]byte{"a.html": []byte("<script>")}}))
	s.must(journal.NewWriter(file, 1).Write(journal.KindSitting, 1, &journal.Sitting{Clock: 1}))
	s.must(file.Close())
	s.must(s.feed.Encode(feed.Message{Folder: dir, Now: 1}))
	s.must(s.feed.Encode(feed.Message{Now: 2}))
}

// ask posts if there is a body. The path counts from the page, and headers are names and values in turn.
func (s *served) ask(path, body string, headers ...string) *http.Response {
	base, _ := url.Parse(s.url)
	target, err := base.Parse(path)
	s.must(err)
	request, err := http.NewRequest(map[bool]string{true: http.MethodGet, false: http.MethodPost}[body == ""], target.String(), strings.NewReader(body))
	s.must(err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	s.must(err)
	s.t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func TestOnlyThePageItselfIsAnswered(t *testing.T) {
	const stop = `{"kind": "stop"}`
	s := serve(t)
	if got := s.ask("api/command", stop).StatusCode; got != http.StatusConflict {
		t.Errorf("before the session, a command got %d", got)
	}
	s.begin()
	for _, c := range []struct {
		want       int
		path, body string
		headers    []string
	}{
		{200, "", "", nil},
		{200, "console.js", "", []string{"Host", "localhost:9000"}}, // as through an SSH tunnel
		{200, "", "", []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}},
		{403, "/", "", nil},
		{403, "/api/session", "", nil},
		{403, "/" + strings.Repeat("a", 26) + "/api/command", stop, nil},
		{403, "api/session", "", []string{"Host", "other.example"}},
		{403, "api/live", "", []string{"Origin", "http://other.example"}},
		{403, "api/session", "", []string{"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "script"}},
		{403, "api/command", stop, []string{"Origin", "null"}},
		{403, "api/command", stop, []string{"Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document"}},
		{404, "api/command", "", nil},
		{404, "api/file?name=journal", "", nil},
		{400, "api/command", `{"kind": "key_down", "text": "space"}`, nil},
		{400, "api/command", `{"kind": "remark", "text": " "}`, nil},
		{400, "api/command", `{"kind": "remark", "text": "` + strings.Repeat("é", longestNote+1) + `"}`, nil},
		{400, "api/command", "stop", nil},
	} {
		if got := s.ask(c.path, c.body, c.headers...).StatusCode; got != c.want {
			t.Errorf("%s with %v got %d, not %d", c.path, c.headers, got, c.want)
		}
	}
	if kind := s.ask("api/file?name=a.html", "").Header.Get("Content-Type"); kind != "application/octet-stream" {
		t.Errorf("a session's file is served as %s", kind)
	}
	s.ask("api/command", `{"kind": "remark", "text": "première"}`, "Origin", strings.Join(strings.Split(s.url, "/")[:3], "/"))
	if e := <-s.commands; e.Kind != input.Remark || e.Name != "première" {
		t.Errorf("the first command to reach the session is %+v", e)
	}
	if other := serve(t).url; strings.Split(other, "/")[3] == strings.Split(s.url, "/")[3] {
		t.Error("two runs have one token")
	}
}

func TestCommandsAreLimitedButAStopAlwaysPasses(t *testing.T) {
	s := serve(t)
	s.begin()
	for sent := 0; s.ask("api/command", `{"kind": "pause"}`).StatusCode != http.StatusTooManyRequests; sent++ {
		if sent > 500 {
			t.Fatal("there is no limit")
		}
	}
	if got := s.ask("api/command", `{"kind": "stop"}`).StatusCode; got != http.StatusNoContent {
		t.Errorf("the stop got %d", got)
	}
}

func TestAStalledPageHoldsUpNeitherTheFeedNorAnotherPage(t *testing.T) {
	s := serve(t)
	s.begin()
	s.ask("api/live", "") // and never read
	// This is far more than a socket holds.
	for range 2000 {
		s.must(s.feed.Encode(feed.Message{Now: 3, Lines: []loop.Line{{Text: strings.Repeat("x", 20_000)}}}))
	}
	s.must(s.feed.Encode(feed.Message{Now: 4, Lines: []loop.Line{{Text: "the last"}}}))
	stream, size := bufio.NewReader(s.ask("api/live", "").Body), 0
	for line := ""; !strings.Contains(line, "the last"); size += len(line) {
		var err error
		line, err = stream.ReadString('\n')
		s.must(err)
	}
	if size > 21_000*keptLines {
		t.Errorf("the console kept %d bytes", size)
	}
}

func TestAnAddressWithNoHostIsLoopback(t *testing.T) {
	for address, want := range map[string]string{"": "127.0.0.1 0", "8080": "127.0.0.1 8080", ":8080": "127.0.0.1 8080", "0.0.0.0:80": "0.0.0.0 80", "rig2": "rig2 0"} {
		if host, port := splitAddress(address); host+" "+port != want {
			t.Errorf("%q is %s, port %s", address, host, port)
		}
	}
}
