package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"handeye/model/belief"
	"handeye/model/observers"
)

func simulating(participant string, more ...string) []string {
	return append([]string{"simulate", "pointing", "--participant", participant, "--data", "data"}, more...)
}

func column(rows []row, name string) (values []string) {
	for _, r := range rows {
		values = append(values, r[name])
	}
	return values
}

func TestASimulatedSessionFollowsTheDesignAndRecoversItsObserver(t *testing.T) {
	l := newTestLab(t)
	if out := l.ok(simulating("S", "--seed", "3", "--observer", "mo")...); !strings.Contains(out, "SIMULATED") {
		t.Errorf("the results are not marked:\n%s", out)
	}
	l.ok("verify", "data/S/pointing-01")
	rows := l.table("data/S/pointing-01/trials.csv")
	if len(rows) != 2020 || slices.Contains(column(rows, "simulated"), "0") {
		t.Fatalf("%d rows, or some not marked as simulated", len(rows))
	}
	sequential, independent := column(rows[20:1020], "target"), column(rows[1020:], "target")
	for _, c := range []struct {
		targets   []string
		agreement float64
	}{{sequential, 0.5}, {independent, 0.215}} {
		same := 0.0
		for i := 1; i < len(c.targets); i++ {
			if c.targets[i] == c.targets[i-1] {
				same++
			}
		}
		if math.Abs(same/999-c.agreement) > 0.05 {
			t.Errorf("agreement at lag 1 is %.3f, want %v", same/999, c.agreement)
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(sequential)), slices.Sorted(slices.Values(independent))) {
		t.Error("the two conditions have different targets")
	}
	mo, last := observers.All()[0], rows[len(rows)-1]
	if last.number(t, "phi_low") > mo.Phi || last.number(t, "phi_high") < mo.Phi || last.number(t, "phi_high")-last.number(t, "phi_low") > 0.3 {
		t.Errorf("phi is in [%s, %s], want a narrow interval around %v", last["phi_low"], last["phi_high"], mo.Phi)
	}
}

func TestFixedParametersGiveEquationNineFromEarlierTrialsAlone(t *testing.T) {
	l := newTestLab(t)
	l.ok(simulating("S", "--trials", "250", "--seed", "1", "--order", "independent", "--set", "model.fixed={phi=0.878,lambda_sequential=0.286,lambda_independent=0.333}")...)
	var weights [5]float64
	for _, r := range l.table("data/S/pointing-01/trials.csv") {
		if r["trial_in_block"] == "1" {
			weights = [5]float64{}
		}
		target := int(r.number(t, "target")) - 1
		var hit, total float64
		for k := range weights {
			chord := 2 * math.Sin(math.Abs(float64(k-target))*math.Pi/12)
			hit, total = hit+(belief.Alpha+weights[k])*math.Exp(-0.878*chord), total+belief.Alpha+weights[k]
			weights[k] *= math.Exp(-0.333)
		}
		weights[target]++
		if got := r.number(t, "p_hit"); math.Abs(got-hit/total) > 1e-9 {
			t.Fatalf("trial %s: p_hit is %v, want %v", r["trial"], got, hit/total)
		}
	}
}

func TestTheRecordedSeedRepeatsASession(t *testing.T) {
	l := newTestLab(t)
	l.ok(simulating("S", "--trials", "30")...)
	var summary struct{ Seed uint64 }
	if err := json.Unmarshal([]byte(l.read("data/S/pointing-01/session.json")), &summary); err != nil {
		t.Fatal(err)
	}
	l.ok(simulating("S", "--trials", "30", "--seed", fmt.Sprint(summary.Seed))...)
	l.ok(simulating("S", "--trials", "30")...)
	if first := l.read("data/S/pointing-01/trials.csv"); first != l.read("data/S/pointing-02/trials.csv") || first == l.read("data/S/pointing-03/trials.csv") {
		t.Error("the same seed must give the same session, and no seed a new one")
	}
}

func TestOrdersAreBalancedAcrossAStudy(t *testing.T) {
	l := newTestLab(t)
	var firsts []string
	for i, more := range [][]string{{"--order", "independent"}, nil, nil, nil, {"--order", "sequential"}, nil} {
		id := fmt.Sprint("P", i)
		l.ok(simulating(id, append(more, "--trials", "1")...)...)
		firsts = append(firsts, l.table("data/" + id + "/pointing-01/trials.csv")[0]["condition"][:1])
	}
	if got := strings.Join(firsts, ""); got != "issisi" {
		t.Errorf("the first conditions were %s", got)
	}
}

func TestAProtocolFromNewRunsAsPeopleSaveIt(t *testing.T) {
	l := newTestLab(t)
	l.ok("new", "pointing", "étude.toml")
	l.refuses("exists already", "new", "pointing", "étude.toml")
	text := strings.NewReplacer("blocks = 10", "blocks = 1", "trials_per_block = 100", "trials_per_block = 4", "\n", "\r\n").Replace(l.read("étude.toml"))
	l.write("étude.toml", "\ufeff"+text)
	l.ok("simulate", "étude.toml", "--participant", "Zoë", "--data", "données", "--hand", "left", "--seed", "1")
	if err := os.Remove(l.path("étude.toml")); err != nil {
		t.Fatal(err)
	}
	l.ok("verify", "données/Zoë/étude-01")
	if rows := l.table("données/Zoë/étude-01/trials.csv"); len(rows) != 28 || rows[0]["participant"] != "Zoë" || rows[0]["hand"] != "left" {
		t.Errorf("%d rows, the first %v", len(rows), rows[0])
	}
}

func TestBadRequestsAreRefusedAndCreateNothing(t *testing.T) {
	l := newTestLab(t)
	for _, code := range []string{"../P01", "a/b", ".", "=cmd", "P01 ", "NUL", strings.Repeat("x", 300)} {
		l.refuses("cannot name a folder", simulating(code)...)
	}
	l.refuses("use one of MO, AM, MP, BS", simulating("P", "--observer", "XX")...)
	l.refuses("at least 1", simulating("P", "--trials", "0")...)
	l.refuses("has 2000 main trials", simulating("P", "--trials", "2001")...)
	l.refuses("is not an order", simulating("P", "--order", "random")...)
	l.refuses(`did you mean "deadline_ms"`, simulating("P", "--set", "timeline.dedline_ms=1")...)
	l.refuses("font", simulating("P", "--set", "text.hit=命中")...)
	l.refuses(`did you mean "pointing"`, "simulate", "ponting", "--participant", "P", "--data", "data")
	l.refuses("is not a session", "verify", ".")
	l.refuses("is not a session", "resume", "nowhere")
	if entries, _ := os.ReadDir(l.dir); len(entries) > 0 {
		t.Errorf("%v was left behind", entries)
	}
	l.ok("new", "pointing")
	l.ok(simulating("P", "--trials", "010", "--seed", "010")...)
	if summary := l.read("data/P/pointing-01/session.json"); !strings.Contains(summary, `"seed": 10,`) || !strings.Contains(summary, `"trials": 10,`) {
		t.Errorf("010 must be ten:\n%.300s", summary)
	}
	l.refuses("not a whole number", simulating("P", "--seed", "1e3")...)
	l.write("pointing.toml", "task = 'pointing'\nhand = 'left'")
	l.refuses("pointing.toml here has been edited", simulating("P")...)
	if err := os.Remove(l.path("pointing.toml")); err != nil {
		t.Fatal(err)
	}
	l.refuses("cannot tell from", simulating("p")...)
}
