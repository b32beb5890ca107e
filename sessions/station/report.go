package station

import (
	"fmt"
	"slices"
	"strings"

	"handeye/sessions/journal"
)

// Page lists every finding, with the remedy of each fault, and then says whether the rig is fit to run.
func (s *Station) Page() string {
	page := s.list(func(journal.Finding) bool { return true })
	switch {
	case s.Refusal() != nil:
		return page + "\nThis rig is NOT fit to run.\n"
	case slices.ContainsFunc(s.Findings, func(f journal.Finding) bool { return f.Verdict != journal.Good }):
		return page + "\nThis rig is fit to run, but see the warnings.\n"
	}
	return page + "\nThis rig is fit to run.\n"
}

// Briefly lists what an experimenter should see before each sitting: the display's timing, and every fault.
func (s *Station) Briefly() string {
	return s.list(func(f journal.Finding) bool {
		return f.Verdict != journal.Good || f.Topic == "refresh" || f.Topic == "onsets"
	})
}

func (s *Station) list(wanted func(journal.Finding) bool) string {
	var text strings.Builder
	for _, f := range s.Findings {
		if !wanted(f) {
			continue
		}
		overridden := slices.Contains(s.Overrides, f.Override)
		if overridden {
			f.Verdict = "OVERRIDE"
		}
		fmt.Fprintf(&text, "%-8s %-12s %s\n", f.Verdict, f.Topic, f.Found)
		if f.Remedy != "" && !overridden {
			fmt.Fprintf(&text, "%-21s Remedy: %s\n", "", f.Remedy)
		}
	}
	return text.String()
}
