package main

import (
	"bufio"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fxamacker/cbor/v2"

	"handeye/sessions"
	"handeye/sessions/web/feed"
)

// BenchmarkViews times each page in headless Chromium, in milliseconds until it is painted. HANDEYE_VIEWS lists
// folders as PATH does. Each gets its report timed, and one that holds a single session the viewer and the console
// too. Without it, sessions of 2,000 and 20,000 pointing trials and one of catching are simulated.
func BenchmarkViews(b *testing.B) {
	b.Setenv(asProgram, "1")
	folders := filepath.SplitList(os.Getenv("HANDEYE_VIEWS"))
	if len(folders) == 0 {
		home := b.TempDir()
		for _, one := range [][2]string{{"pointing-1", "pointing"}, {"pointing-10", "pointing --set design.blocks=100"}, {"catching-1", "catching"}} {
			folders = append(folders, filepath.Join(home, one[0]))
			runProgram(b, append([]string{"simulate", "--participant", "S", "--seed", "7", "--data", folders[len(folders)-1]}, strings.Fields(one[1])...)...)
		}
	}
	for _, folder := range folders {
		name := filepath.Base(folder)
		b.Run(name+"/report", func(b *testing.B) { timeReport(b, folder) })
		if found, _ := sessions.Find(folder); len(found) == 1 {
			b.Run(name+"/replay", func(b *testing.B) { timeViewer(b, found[0]) })
			b.Run(name+"/console", func(b *testing.B) { timeConsole(b, found[0]) })
		}
	}
}

func runProgram(b *testing.B, args ...string) {
	if said, err := exec.Command(os.Args[0], args...).CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, said)
	}
}

// startProgram returns the ends of its standard input and output, and a function that kills it.
func startProgram(b *testing.B, args ...string) (io.Writer, io.Reader, func()) {
	command := exec.Command(os.Args[0], args...)
	in, _ := command.StdinPipe() // Start fails as well if these do
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	return in, out, func() { _, _ = command.Process.Kill(), command.Wait() }
}

// stopwatch gathers times by name, and reports their medians.
type stopwatch map[string][]float64

func (s stopwatch) time(name string, work func()) {
	began := time.Now()
	work()
	s[name] = append(s[name], time.Since(began).Seconds()*1000)
}

func (s stopwatch) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for name, times := range s {
		slices.Sort(times)
		if b.ReportMetric(times[len(times)/2], name+"-ms"); name == "seek" {
			b.ReportMetric(times[len(times)-1], "worst-seek-ms")
		}
	}
}

// painted waits for the frame in which a condition holds, and until that frame is drawn.
func (p *page) painted(condition string) {
	p.ask(`(async () => { do await new Promise(requestAnimationFrame); while (!(%s)); await new Promise(done => setTimeout(done)) })()`, condition)
}

func timeReport(b *testing.B, folder string) {
	path, tab, watch := filepath.Join(b.TempDir(), "report.html"), newPage(b), stopwatch{}
	runProgram(b, "report", folder, "--out", path)
	for b.Loop() {
		watch.time("load", func() {
			tab.open("file://" + filepath.ToSlash(path))
			tab.painted("true")
		})
	}
	watch.report(b)
}

func timeViewer(b *testing.B, session string) {
	tab, watch, random := newPage(b), stopwatch{}, rand.New(rand.NewPCG(1, 2))
	for b.Loop() {
		var address string
		var stop func()
		watch.time("address", func() {
			var out io.Reader
			_, out, stop = startProgram(b, "replay", session)
			address, _ = bufio.NewReader(out).ReadString('\n') // without one, the page fails to open
		})
		watch.time("picture", func() {
			tab.open(strings.TrimSpace(address))
			tab.painted("$('clock').textContent")
		})
		for range 20 {
			watch.time("seek", func() {
				tab.ask("(window.before = $('clock').textContent, $('scrubber').value = %f * $('scrubber').max, $('scrubber').dispatchEvent(new Event('input')))", random.Float64())
				tab.painted("$('clock').textContent != before")
			})
		}
		stop()
	}
	watch.report(b)
}

// timeConsole opens the console late in a session, whose part it plays, and then lets the journal grow to its end.
func timeConsole(b *testing.B, session string) {
	const pieces = 10
	tab, watch, dir := newPage(b), stopwatch{}, b.TempDir()
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	whole, err := os.Open(filepath.Join(session, sessions.JournalFile))
	must(err)
	defer func() { _ = whole.Close() }()
	growing, err := os.Create(filepath.Join(dir, sessions.JournalFile))
	must(err)
	defer func() { _ = growing.Close() }()
	size, err := io.Copy(growing, whole)
	must(err)
	piece := size / 50
	for b.Loop() {
		from := size - (pieces+1)*piece
		must(growing.Truncate(from))
		in, out, stop := startProgram(b, "serve-console")
		var greeting feed.Greeting
		must(cbor.NewDecoder(out).Decode(&greeting))
		messages := cbor.NewEncoder(in)
		must(messages.Encode(feed.Message{Folder: dir}))
		watch.time("picture", func() {
			tab.open(greeting.URL)
			tab.painted("parseInt($('done').textContent)")
		})
		for range pieces {
			tab.ask("window.before = $('done').textContent")
			_, err := io.Copy(io.NewOffsetWriter(growing, from), io.NewSectionReader(whole, from, piece))
			must(err)
			from += piece
			watch.time("update", func() {
				must(messages.Encode(feed.Message{}))
				tab.painted("$('done').textContent != before")
			})
		}
		stop()
	}
	watch.report(b)
}
