package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"handeye/display"
	"handeye/sessions/journal"
	"handeye/units"
)

func (g *group) methods(p *part, procedure string) {
	if len(g.main) > 0 {
		p.Blocks = append(p.Blocks, block{Quote: strings.Join(slices.DeleteFunc([]string{g.who(), g.apparatus(), procedure, g.timingWords()}, func(s string) bool { return s == "" }), " ")})
	}
	first := g.sessions[0]
	p.Blocks = append(p.Blocks, block{Listing: &listing{Title: "Every setting of " + first.Title(), Text: first.Header.Protocol}})
	if len(g.sessions) == 1 {
		for _, one := range first.Sittings {
			if one.Rig.Text != "" && (one.Number == 1 || one.RigChanged) {
				p.Blocks = append(p.Blocks, block{Listing: &listing{Title: fmt.Sprint("The rig file from sitting ", one.Number), Text: one.Rig.Text}})
			}
		}
	}
}

func (g *group) who() string {
	words, noun, unfinished := "", "participant", 0
	if g.simulated {
		words, noun = "These data are SIMULATED. ", "simulated participant"
	}
	var programs []string
	for _, one := range g.sittings() {
		version, _, _ := strings.Cut(one.Program, " ")
		programs = append(programs, version)
	}
	for _, s := range g.sessions {
		if !s.Complete() {
			unfinished++
		}
	}
	words += fmt.Sprintf("%s did %s", counted(g.participants(), noun), counted(len(g.main), "main trial"))
	if practice := len(g.trials) - len(g.main); practice > 0 {
		words += fmt.Sprintf(" and %d for practice", practice)
	}
	if words += ", in " + counted(len(g.sessions), "session"); unfinished > 0 {
		words += fmt.Sprintf(" (%d unfinished)", unfinished)
	}
	if words += " run by handeye " + listed(programs, "and") + "."; g.damaged() > 0 {
		words += " Part of the record of " + counted(g.damaged(), "session") + " was lost to damage, and only whole trials were used."
	}
	return words
}

func (g *group) apparatus() string {
	var displays, onsets []string
	var rates sample
	refreshed := "refreshed"
	devices, streams := map[string][]string{}, map[string]sample{}
	for _, one := range g.sittings() {
		setup := one.Setup
		where := fmt.Sprintf("a %.1f by %.1f cm screen at %.0f cm", setup.Screen.WidthCM, setup.Screen.HeightCM, setup.Screen.DistanceCM)
		if setup.Display.Headset {
			where = "a headset (" + setup.Display.Name + ")"
		} else if setup.Display.Onsets == display.OnsetsVirtual {
			where = "an imagined display"
		}
		if setup.Display.Onsets == display.OnsetsFromSwaps {
			refreshed = "assumed to refresh"
		}
		displays, rates = append(displays, where), append(rates, float64(units.RateOf(setup.Display.Period)))
		onsets = append(onsets, map[string]string{
			display.OnsetsFromDriver: "the graphics driver's timestamps", display.OnsetsFitted: "a refresh clock fitted to the buffer swaps",
			display.OnsetsFromSwaps: "unsynchronised buffer swaps", display.OnsetsPredicted: "the headset's predictions", display.OnsetsVirtual: "a virtual clock",
		}[setup.Display.Onsets])
		for role, info := range one.Devices {
			devices[role] = append(devices[role], info.Name)
		}
		for _, stream := range cmp.Or(one.Ending, &journal.Ending{}).Streams {
			streams[stream.Source] = append(streams[stream.Source], float64(stream.Rate))
		}
	}
	words := fmt.Sprintf("Stimuli were shown on %s, %s at %s Hz, with onsets taken from %s.", listed(displays, "or"), refreshed, rates.extent(2), listed(onsets, "or"))
	var used, measured []string
	for _, role := range slices.Sorted(maps.Keys(devices)) {
		used = append(used, fmt.Sprintf("%s (%s)", listed(devices[role], "or"), role))
	}
	for _, role := range slices.Sorted(maps.Keys(streams)) {
		measured = append(measured, fmt.Sprintf("%s Hz (%s)", streams[role].extent(1), role))
	}
	if used != nil {
		words += " Input came from " + listed(used, "and") + "."
	}
	if measured != nil {
		words += " Samples were recorded at " + listed(measured, "and") + "."
	}
	return words
}

func (g *group) intervalWords() string {
	var intervals []string
	for shown := range g.timedColumns {
		if values := g.main.numbers(shown); len(values) > 0 {
			intervals = append(intervals, values.withSD(decimals(1))+" ms ("+strings.TrimSuffix(shown, "_ms")+")")
		}
	}
	if intervals == nil {
		return ""
	}
	return "The measured intervals were " + listed(intervals, "and") + "."
}

func (g *group) timingWords() (words string) {
	if ok := g.main.numbers("timing_ok"); len(ok) > 0 {
		words = fmt.Sprintf("Every change of stimulus came on its nearest refresh in %d of the %d main trials in which that was checked.", len(g.main.with("timing_ok", 1)), len(ok))
	}
	var lags []string
	for _, one := range g.sittings() {
		if lag := one.Setup.Latency; lag.Display != 0 || lag.Touch != 0 || lag.Key != 0 {
			lags = append(lags, fmt.Sprintf("%s ms (display), %s ms (touch) and %s ms (key)", inMilliseconds(lag.Display, 1), inMilliseconds(lag.Touch, 1), inMilliseconds(lag.Key, 1)))
		}
	}
	if lags != nil {
		words += " Times were corrected for latencies of " + listed(lags, "or") + "."
	} else if !g.simulated {
		words += " Times were not corrected for the latency of the display or of the input."
	}
	if overrides := overridesOf(g.sessions...); overrides != "" {
		words += " Data were collected although the rig had failed its check of " + overrides + "."
	}
	return strings.TrimSpace(words)
}
