//go:build cgo && linux

package main

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestFaultBrowsersStallAndFlood(t *testing.T) {
	f := newFaults(t)
	f.seat()
	f.try("browsers that stall and flood the console", 1, 6, func(round int) {
		participant := fmt.Sprint("P", round)
		p := f.start("run", "pointing", "--simulate", "--participant", participant, "--data", "data", "--override", "sync", "--set", "timeline.feedback_ms=50")
		page, err := url.Parse(p.address())
		if err != nil {
			t.Fatal(err)
		}
		p.says("p_hit", 1)
		// These never read their answer, or never finish their request.
		for i := range 10 + f.IntN(30) {
			stalled, err := net.Dial("tcp", page.Host)
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = stalled.Close() }()
			request := []string{"GET %sapi/live HTTP/1.1\r\nHost: %s\r\n\r\n", "POST %sapi/command HTTP/1.1\r\nHost: %s\r\nContent-Length: 99\r\n\r\n{", "GET %s HTTP/1.1\r\nHost: %s"}[i%3]
			fmt.Fprintf(stalled, request, page.Path, page.Host)
		}
		ctx, stop := context.WithCancel(t.Context())
		send := func(method, path, body string) int {
			request, _ := http.NewRequestWithContext(ctx, method, page.String()+path, strings.NewReader(body))
			response, err := http.DefaultClient.Do(request)
			if err != nil {
				return 0
			}
			_, _ = io.Copy(io.Discard, response.Body)
			_ = response.Body.Close()
			return response.StatusCode
		}
		var flood sync.WaitGroup
		var noted atomic.Bool
		for _, request := range [][3]string{{http.MethodGet, "console.js"}, {http.MethodPost, "api/command", `{"kind": "remark", "text": "flood"}`}} {
			flood.Go(func() {
				for status := -1; status != 0; {
					if status = send(request[0], request[1], request[2]); status == http.StatusNoContent {
						noted.Store(true)
					}
				}
			})
		}
		defer flood.Wait()
		defer stop()
		p.until("a note to be taken", noted.Load)
		trials := finished(p) + 2
		p.says("p_hit", trials)
		if status := send(http.MethodPost, "api/command", `{"kind": "stop"}`); status != http.StatusNoContent {
			t.Errorf("the stop got %d", status)
		}
		p.succeeds()
		session := "data/" + participant + "/pointing-01"
		f.ok("verify", session)
		if f.holds(session+"/report.html", "stopped at the console", "flood"); len(f.table(session+"/trials.csv")) < trials {
			t.Errorf("fewer than %d trials were kept", trials)
		}
	})
}

// child returns the console's process.
func (p *process) child() (id int) {
	p.t.Helper()
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.Process.Pid))
	for _, list := range lists {
		if text, _ := os.ReadFile(list); len(text) > 0 {
			id, _ = strconv.Atoi(strings.Fields(string(text))[0])
		}
	}
	if id == 0 {
		p.t.Skip("this kernel does not list a process's children")
	}
	return id
}

func TestFaultOfTheConsoleHarmsNoSession(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = taken.Close() })
	signal := func(signal syscall.Signal) func(*process) {
		return func(p *process) {
			p.says("Session ", 1)
			child := p.child()
			if attributes, err := unix.SchedGetAttr(child, 0); err != nil || attributes.Policy != unix.SCHED_NORMAL || attributes.Nice <= 0 {
				p.t.Errorf("the console runs with %+v (%v)", attributes, err)
			}
			if err := syscall.Kill(child, signal); err != nil {
				p.t.Fatal(err)
			}
		}
	}
	for name, c := range map[string]struct {
		console string
		harm    func(*process)
	}{
		"its port is taken": {taken.Addr().String(), func(p *process) { p.says("will have no console", 1) }},
		"it is killed":      {"", signal(syscall.SIGKILL)},
		"it is frozen":      {"", signal(syscall.SIGSTOP)},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFaults(t)
			f.seat()
			f.try("the console: "+name, 1, 3, func(int) {
				p := f.start("run", "pointing", "--simulate", "--participant", "P", "--data", "data", "--trials", "2", "--override", "sync", "--console="+c.console)
				c.harm(p)
				if out := p.succeeds(); !strings.Contains(out, "2 of 2 trials done") {
					t.Error(out)
				}
				f.ok("verify", "data/P/pointing-01")
				f.remove("data")
			})
		})
	}
}

func TestFaultOfTheSessionShowsOnTheConsole(t *testing.T) {
	l := newTestLab(t)
	l.seat()
	tab, p := newPage(t), l.start("run", "pointing", "--participant", "P", "--data", "data", "--override", "sync")
	tab.open(p.address())
	tab.shows("state", "Running")
	_ = p.Process.Signal(syscall.SIGSTOP) // the page shows whether it worked
	tab.shows("alerts", "NO CONTACT")
	p.kill() // this also waits for the console to let go of standard error
	tab.shows("alerts", "ended without closing its sitting")
}
