package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/text/unicode/norm"

	"handeye/sessions"
	"handeye/sessions/journal"
)

const (
	// bidsVersion is the first that describes eye tracking.
	bidsVersion = "1.11.0"
	derivatives = "derivatives/handeye/"
)

// object is one of JSON.
type object = map[string]any

// dataset is a BIDS export, in which a session is a session and a sitting is a run.
type dataset struct {
	*job
	subjects map[string]string
	labels   map[*sessions.Review]string
	// derived and valuesLeft are set by any session that has further tables, or streams that BIDS has no place for.
	derived, valuesLeft atomic.Bool
}

// label keeps what BIDS allows in a name.
func label(name string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return -1
	}, norm.NFD.String(name))
}

// labelsOf gives each name a label of its own. Where two would share one, a name that had to change gets its checksum.
func labelsOf(all []string) map[string]string {
	all = slices.Compact(slices.Sorted(slices.Values(all)))
	uses, taken, labels := map[string]int{"": 1}, names{}, map[string]string{}
	for _, name := range all {
		uses[strings.ToLower(label(name))]++
	}
	for _, name := range all {
		short := label(name)
		if short != name && uses[strings.ToLower(short)] > 1 {
			short += fmt.Sprintf("x%08x", crc32.ChecksumIEEE([]byte(name)))
		}
		labels[name] = taken.claim(short, "x")
	}
	return labels
}

func (j *job) writeBIDS(ctx context.Context) error {
	j.sessions = slices.DeleteFunc(j.sessions, func(s *sessions.Review) bool { return len(s.Sittings) == 0 && !s.Damaged })
	if len(j.sessions) == 0 {
		return errors.New("no session has begun")
	}
	d := &dataset{job: j, labels: map[*sessions.Review]string{}}
	sessionNames := map[string][]string{}
	for _, s := range j.sessions {
		sessionNames[s.Header.Plan.Participant] = append(sessionNames[s.Header.Plan.Participant], s.Name)
	}
	d.subjects = labelsOf(slices.Collect(maps.Keys(sessionNames)))
	for _, s := range j.sessions {
		d.labels[s] = labelsOf(sessionNames[s.Header.Plan.Participant])[s.Name]
	}
	if err := j.eachSession(ctx, d.writeSession); err != nil {
		return err
	}
	if d.valuesLeft.Load() {
		j.say("Streams that were only recorded, such as EEG over LSL, are not in the BIDS export: csv and parquet have them.")
	}
	return cmp.Or(d.writeParticipants(), d.writeDescription())
}

func (d *dataset) writeSession(ctx context.Context, s *sessions.Review) error {
	subject, session := "sub-"+d.subjects[s.Header.Plan.Participant], "ses-"+d.labels[s]
	task := labelsOf([]string{s.ProtocolName()})[s.ProtocolName()]
	place := &bidsSession{dataset: d, Review: s, folder: subject + "/" + session + "/", stem: subject + "_" + session + "_task-" + task, task: task}
	var current *run
	return visit(ctx, s, func(step *journal.Step, at sessions.Occasion) error {
		if current == nil || current.sitting != at.Sitting {
			if err := current.finish(); err != nil {
				return err
			}
			current = &run{bidsSession: place, sitting: at.Sitting}
		}
		return current.add(step, at)
	}, func() error {
		if err := current.finish(); err != nil || current == nil {
			return err
		}
		return cmp.Or(place.writeDerived(), d.writeDescribed(place.folder+subject+"_"+session+"_scans", []column{
			newColumn("filename", text, "From the session's folder"), newColumn("acq_time", text, "The moment, in UTC, from which the file's times count"),
		}, slices.Values(place.scans)))
	})
}

// bidsSession is one session's part of a dataset.
type bidsSession struct {
	*dataset
	*sessions.Review
	folder, stem, task string
	scans              [][]any
}

func (s *bidsSession) writeDerived() error {
	for _, table := range s.Tables() {
		all := typed(table.Columns, cellsOf(table))
		if !slices.ContainsFunc(all, func(c column) bool { return c.kind != "" }) {
			continue // it has no rows
		}
		own, places := ownColumns(all)
		rows := func(yield func([]any) bool) {
			row := slices.Grow([]any{s.simulated()}, len(own))
			for cells := range cellsOf(table) {
				if !yield(pick(row, cells, places)) {
					return
				}
			}
		}
		s.derived.Store(true)
		name := derivatives + s.folder + "beh/" + s.stem + "_desc-" + label(table.Name) + "_beh"
		if err := s.writeDescribed(name, after(sessionColumns()[2:], own), rows); err != nil {
			return err
		}
	}
	return nil
}

// writeDescribed writes a table, and beside it the meaning of each column.
func (d *dataset) writeDescribed(name string, columns []column, rows iter.Seq[[]any]) error {
	return cmp.Or(d.out.writeTable(name+".tsv", newTSV, columns, rows), d.out.writeJSON(name+".json", describe(columns, nil)))
}

func describe(columns []column, facts object) object {
	sidecar := object{}
	for _, c := range columns {
		entry := object{"Description": c.Meaning}
		if unit := c.unit(); unit != "" {
			entry["Units"] = unit
		} else if c.kind == boolean {
			entry["Levels"] = object{"0": "no", "1": "yes"}
		}
		sidecar[c.Name] = entry
	}
	maps.Copy(sidecar, facts)
	return sidecar
}

func (d *dataset) writeParticipants() error {
	var participants [][]any
	byCode := map[string][]*sessions.Review{}
	for _, s := range d.sessions {
		byCode[s.Header.Plan.Participant] = append(byCode[s.Header.Plan.Participant], s)
	}
	for _, code := range slices.Sorted(maps.Keys(d.subjects)) {
		subject := "sub-" + d.subjects[code]
		var rows [][]any
		for _, s := range byCode[code] {
			if len(s.Sittings) > 0 {
				rows = append(rows, []any{"ses-" + d.labels[s], acquired(s.Header.Created), s.Name, d.simulated(), s.Complete(), s.Header.Plan.Trials > 0, strings.Join(s.Problems, "; ")})
			}
		}
		if len(rows) == 0 {
			continue
		}
		if participants = append(participants, []any{subject, code, d.simulated()}); d.subjects[code] != code {
			d.say("%s is %s, as BIDS allows only letters and digits. participants.tsv keeps both.", code, subject)
		}
		if err := d.writeDescribed(subject+"/"+subject+"_sessions", sessionsColumns(), slices.Values(rows)); err != nil {
			return err
		}
	}
	return d.writeDescribed("participants", []column{
		newColumn("participant_id", text, "The code in letters and digits"), newColumn("code", text, "The code as it was typed"), sessionColumns()[2],
	}, slices.Values(participants))
}

func sessionsColumns() []column {
	return []column{
		newColumn("session_id", text, "The folder's name in letters and digits"), newColumn("acq_time", text, "When the session was created, in UTC"),
		newColumn("folder", text, "The session's folder"), sessionColumns()[2], newColumn("complete", boolean, "Nothing is left to resume"),
		newColumn("pilot", boolean, "The session was cut to its first trials"), newColumn("problems", text, "What is missing from this export of the session, and why"),
	}
}

const readme = `Each session of handeye is a session here, and each of its sittings is a run.

beh/*_events.tsv has a row for each trial, with all its results, and rows for the changes of scene, the keys, the
touches, the markers and any damage to the journal. Its column event_type tells them apart. Onsets count from the start of the run, and have the
rig's known latencies applied.

motion/ has each tracked body at its own rate, with the time of every sample. beh/*_physio.tsv.gz has gaze as the
tracker gave it, before handeye's calibration. *_scans.tsv gives the moment from which each file's times count.

derivatives/handeye has what a task derives afterwards, such as gaze scored with interpolated calibrations.
`

func (d *dataset) writeDescription() error {
	var protocols []string
	for _, s := range d.sessions {
		protocols = append(protocols, s.ProtocolName())
	}
	slices.Sort(protocols)
	name := "Hand-eye experiments: " + strings.Join(slices.Compact(protocols), ", ")
	if d.simulated() {
		name = "SIMULATED, by no person. " + name
	}
	description := object{"Name": name, "BIDSVersion": bidsVersion, "DatasetType": "raw", "GeneratedBy": []object{{"Name": "handeye", "Version": sessions.Version()}}}
	err := cmp.Or(d.out.writeJSON("dataset_description.json", description), d.out.write("README", func(out *file) error {
		_, err := fmt.Fprintf(out, "%s\n\n%s", name, readme)
		return err
	}))
	if description["DatasetType"] = "derivative"; err == nil && d.derived.Load() {
		err = d.out.writeJSON(derivatives+"dataset_description.json", description)
	}
	return err
}
