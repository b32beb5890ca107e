package web

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"handeye/input"
	"handeye/sessions/journal"
	"handeye/sessions/sessiontest"
	"handeye/sessions/web/archive"
	"handeye/sessions/web/feed"
)

// event returns the next of a stream, as its lines joined.
func (s *served) event(stream *bufio.Reader) (text string) {
	for !strings.HasSuffix(text, "\n\n") {
		line, err := stream.ReadString('\n')
		s.must(err)
		text += line
	}
	return text
}

func TestASixthPageIsToldWhyAndGetsInOnceAnotherCloses(t *testing.T) {
	s := serve(t)
	s.begin()
	var page *http.Response
	for range mostPagesOnAComputer {
		if page = s.ask("api/live", ""); strings.Contains(s.event(bufio.NewReader(page.Body)), "refusal") {
			t.Fatal("a page within the limit was refused")
		}
	}
	opens := func() string { return s.event(bufio.NewReader(s.ask("api/live", "").Body)) }
	if said := opens(); !strings.Contains(said, "close one") {
		t.Fatal(said)
	}
	s.must(page.Body.Close())
	for !strings.Contains(opens(), `"session"`) {
		time.Sleep(5 * time.Millisecond)
	}
}

func TestALatePageGetsEveryTrialInParts(t *testing.T) {
	s, j := serve(t), sessiontest.New(t, t.TempDir(), sessiontest.Header("P", "hit"))
	j.Sit(journal.Sitting{})
	for range 2*resultsAtOnce + 1 {
		j.Trial(sessiontest.At(1), true)
	}
	j.Close()
	s.must(s.feed.Encode(feed.Message{Folder: j.Dir, Now: 1}))
	s.must(s.feed.Encode(feed.Message{Now: 2}))
	stream := bufio.NewReader(s.ask("api/live", "").Body)
	for _, want := range []int{resultsAtOnce, resultsAtOnce, 1} {
		if update := s.event(stream); strings.Count(update, `"cells"`) != want || strings.Contains(update, `"more"`) != (want > 1) {
			t.Fatalf("an update has %d trials, not %d, or is wrong about more", strings.Count(update, `"cells"`), want)
		}
	}
}

func TestAFloodOfRequestsKeepsNoCommandOut(t *testing.T) {
	s, err := listen("", "console.html", func() *archive.Archive { return nil }, func(routes *http.ServeMux) {
		routes.HandleFunc("POST /api/command", func(http.ResponseWriter, *http.Request) {})
	})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	s.pace.SetLimit(0) // a loaded machine could not outrun it
	s.pace.SetBurst(3)
	client := &served{t: t, url: s.URL}
	for i, want := range []int{200, 200, 200, 429} {
		if got := client.ask("style.css", "").StatusCode; got != want {
			t.Errorf("request %d got %d", i+1, got)
		}
	}
	if got := client.ask("api/command", "stop").StatusCode; got != http.StatusOK {
		t.Errorf("the command got %d", got)
	}
}

func emptySession(t *testing.T) *archive.Archive {
	j := sessiontest.New(t, t.TempDir(), sessiontest.Header("P"))
	j.Close()
	session, err := archive.Open(j.Dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(session.Close)
	return session
}

func TestASittingTakesOnlySoManyNotes(t *testing.T) {
	session := emptySession(t)
	c := &console{pace: rate.NewLimiter(rate.Inf, 0), session: session}
	send := func(kind input.Kind) error {
		request, _ := http.NewRequest(http.MethodPost, "", strings.NewReader(`{"kind": "`+string(kind)+`", "text": "a"}`))
		_, _, err := c.readCommand(nil, request)
		return err
	}
	for i := range mostNotes + 1 {
		if err := send(input.Remark); (err == nil) != (i < mostNotes) {
			t.Fatalf("note %d: %v", i+1, err)
		}
	}
	if err := send(input.PauseAsked); err != nil {
		t.Error(err)
	}
}

func TestTheViewerRefusesALongClip(t *testing.T) {
	session := emptySession(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	said, out := io.Pipe()
	go func() { _ = out.CloseWithError(View(ctx, session, "", 0, out)) }()
	address, err := bufio.NewReader(said).ReadString('\n')
	s := &served{t: t, url: strings.TrimSpace(address)}
	s.must(err)
	for query, want := range map[string]int{"from=0&to=10": 200, "from=0&to=3600": 400, "from=NaN&to=1": 400, "from=-1e300&to=-1e300": 200} {
		if got := s.ask("api/clip?"+query, "").StatusCode; got != want {
			t.Errorf("%s got %d", query, got)
		}
	}
}
