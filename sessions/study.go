package sessions

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"golang.org/x/text/unicode/norm"

	"handeye/internal/disk"
	"handeye/sessions/journal"
)

func newLock(folder string) *flock.Flock {
	return flock.New(filepath.Join(folder, ".lock"), flock.SetPermissions(0o666))
}

var (
	participantCode = regexp.MustCompile(`^[\pL\pN]([\pL\pM\pN_. -]{0,58}[\pL\pM\pN_-])?$`)
	windowsDevice   = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`)
)

// Find lists the sessions at or below a folder: a session, a participant's folder or a study's.
func Find(folder string) ([]string, error) { return find(folder, 2) }

func find(folder string, depth int) (found []string, err error) {
	if info, err := os.Stat(filepath.Join(folder, JournalFile)); err == nil && !info.IsDir() {
		return []string{folder}, nil
	}
	if depth == 0 {
		return nil, nil
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		inner, _ := find(filepath.Join(folder, entry.Name()), depth-1) // such as lost+found, which is not ours to read
		found = append(found, inner...)
	}
	return found, err
}

// Admit checks that a participant may begin a new session in a study. With force, an unfinished one is no obstacle.
func Admit(data, participant string, force bool) error {
	if !participantCode.MatchString(participant) || windowsDevice.MatchString(participant) {
		return fmt.Errorf("the participant code %q cannot name a folder: use up to 60 letters and digits, with - _ or . between them, such as P01", participant)
	}
	entries, err := os.ReadDir(data)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w: name a folder with --data", err)
	}
	for _, entry := range entries {
		if name := entry.Name(); name != participant && strings.EqualFold(norm.NFC.String(name), norm.NFC.String(participant)) {
			return fmt.Errorf("%s already has a participant %q, which some disks cannot tell from %q: use that code for the same person, or another for a new one", data, name, participant)
		}
	}
	if force {
		return nil
	}
	earlier, _ := Find(filepath.Join(data, participant)) // a new participant has no folder yet
	for _, dir := range earlier {
		if s, err := readSummary(dir); err != nil || !s.Complete {
			return fmt.Errorf("%s has an unfinished session. Unless it is running now, go on with it:\n  handeye resume %s\nor add --new-session to leave it as it is and begin another", participant, Quote(dir))
		}
	}
	return nil
}

// Quote makes a path safe to paste into a shell.
func Quote(path string) string {
	if !strings.ContainsAny(path, " \t\n'\"`$&|;<>()*?[]{}#~!") {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}

// create makes a session's folder, choosing its order of conditions if the header has none.
func create(data, name string, header *journal.Session, orders []string, force bool) (string, error) {
	if err := os.MkdirAll(data, 0o777); err != nil {
		return "", fmt.Errorf("%w: name a folder of your own with --data", err)
	}
	// Two rigs that share a folder must not take the same number, or the same turn in the counterbalancing.
	lock := newLock(data)
	if err := lock.Lock(); err != nil {
		return "", fmt.Errorf("%w: name a folder of your own with --data", err)
	}
	defer func() { _ = lock.Close() }()
	if err := Admit(data, header.Plan.Participant, force); err != nil {
		return "", err
	}
	header.Plan.Order = cmp.Or(header.Plan.Order, leastUsedOrder(data, header, orders))

	// The folder gets its name only once it holds a journal, so that a crash cannot leave half a session.
	home := filepath.Join(data, header.Plan.Participant)
	draft := filepath.Join(home, ".draft")
	err := os.MkdirAll(draft, 0o777)
	if err == nil {
		disk.SyncFolder(data)
		err = disk.Replace(filepath.Join(draft, JournalFile), func(out io.Writer) error { return journal.Create(out, header) })
	}
	if err != nil {
		return "", fmt.Errorf("the session cannot be created: %w; make room, or name another folder with --data", err)
	}
	for number := 1; ; number++ {
		dir := filepath.Join(home, fmt.Sprintf("%s-%02d", name, number))
		if _, err := os.Lstat(dir); err != nil {
			return dir, disk.Rename(draft, dir)
		}
	}
}

// leastUsedOrder counts each participant once, and gives one who returns the order that they had. Simulated
// sessions and pilots are balanced among their own kind, so that they never tilt the real study.
func leastUsedOrder(data string, header *journal.Session, orders []string) string {
	if len(orders) == 0 {
		return ""
	}
	byParticipant := map[string]string{}
	dirs, _ := Find(data) // Admit has just read this folder
	for _, dir := range dirs {
		scan, err := OpenScan(dir)
		if err != nil {
			continue // too damaged to give its order
		}
		scan.Close()
		if other := scan.Header; !scan.summary.isFalseStart() && other.Task == header.Task && slices.Contains(orders, other.Plan.Order) &&
			(other.Simulated == nil) == (header.Simulated == nil) && (other.Plan.Trials == 0) == (header.Plan.Trials == 0) {
			byParticipant[other.Plan.Participant] = other.Plan.Order
		}
	}
	uses := map[string]int{}
	for _, order := range byParticipant {
		uses[order]++
	}
	return cmp.Or(byParticipant[header.Plan.Participant], slices.MinFunc(orders, func(a, b string) int { return uses[a] - uses[b] }))
}
