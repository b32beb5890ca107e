package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// page is a tab of a headless Chromium of the test's own.
type page struct {
	t   testing.TB
	ctx context.Context
}

// address waits for the process to print a page's address.
func (p *process) address() (url string) {
	p.t.Helper()
	pattern := regexp.MustCompile(`http://\S+\n`)
	p.until("an address", func() bool {
		url = strings.TrimSpace(pattern.FindString(p.stdout.String() + p.stderr.String()))
		return url != ""
	})
	return url
}

// newPage skips the test where Chromium is not installed, and fails it if a script throws.
func newPage(t testing.TB) *page {
	program, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("needs the package chromium")
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program), chromedp.WindowSize(1280, 800), chromedp.WSURLReadTimeout(patience), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(stop)
	p := &page{t: t}
	p.ctx, stop = chromedp.NewContext(ctx, chromedp.WithListener(func(event any) {
		if strings.Contains(fmt.Sprintf("%T", event), "ExceptionThrown") {
			t.Errorf("a script threw: %s", asJSON(event))
		}
	}))
	t.Cleanup(stop)
	p.do()
	return p
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

// open loads a page afresh, even if only the part after the # differs.
func (p *page) open(url string) {
	p.t.Helper()
	p.goTo("about:blank", "location.href == 'about:blank'")
	p.goTo(url, "location.href != 'about:blank'")
}

// goTo does not trust Navigate, which can take the last page's load or a change of its link for this one's.
func (p *page) goTo(url, arrived string) {
	p.t.Helper()
	loaded := chromedp.Evaluate[bool](arrived + " && document.readyState == 'complete'")
	err := chromedp.Do(p.ctx, chromedp.Navigate(url))
	for deadline := time.Now().Add(patience); ; time.Sleep(10 * time.Millisecond) {
		if done, _ := chromedp.Run(p.ctx, loaded); done { // until the page is there, asking may fail
			return
		} else if time.Now().After(deadline) {
			p.t.Fatalf("%s did not load: %v", url, err)
		} else if err != nil {
			err = chromedp.Do(p.ctx, chromedp.Navigate(url))
		}
	}
}

func (p *page) keys(keys string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys))
}

// ask returns the value of an expression as text. In it, $ finds an element by its ID.
func (p *page) ask(expression string, args ...any) string {
	p.t.Helper()
	script := "(async $ => String(await (" + fmt.Sprintf(expression, args...) + ")))(id => document.getElementById(id))"
	answer, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%s: %v", script, err)
	}
	return answer
}

func (p *page) until(expression string, args ...any) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); p.ask(expression, args...) != "true"; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("waited in vain for %s. The page says:\n%s", fmt.Sprintf(expression, args...), p.ask("document.body.innerText"))
		}
	}
}

// shows waits until an element holds the words.
func (p *page) shows(id, words string) {
	p.t.Helper()
	p.until("$(%q).textContent.includes(%s)", id, asJSON(words))
}

// paints waits until a canvas has a pixel of exactly this colour.
func (p *page) paints(canvas string, red, green, blue int) {
	p.t.Helper()
	p.until("(c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some((v, i, d) => i %% 4 == 0 && v == %d && d[i+1] == %d && d[i+2] == %d))(%s)",
		red, green, blue, canvas)
}

// glassHas is an expression: whether the stage has a colour at a place, given as fractions of a 4:3 screen from its centre.
func glassHas(right, up float64, colour string) string {
	return fmt.Sprintf(`(c => { const w = Math.min(c.width, c.height * 4 / 3);
		return c.getContext('2d').getImageData(c.width / 2 + %g * w, c.height / 2 - %g * w * 3 / 4, 1, 1).data.slice(0, 3).join() == %q })($('stage'))`, right, up, colour)
}

func (p *page) paintsGlass(right, up float64, colour string) {
	p.t.Helper()
	p.until("%s", glassHas(right, up, colour))
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // for a message or a literal
	return string(text)
}
