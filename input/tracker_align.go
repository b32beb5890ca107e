package input

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Alignable finds the tracker that feeds a role with positions. With no role given, it takes the only such
// tracker, and the role that is easiest to hold on a mark.
func (t Trackers) Alignable(role string) (name, chosen string, err error) {
	feeders := map[string]string{}
	for name, tracker := range t {
		driver, _ := tracker.Driver()
		for role, stream := range tracker.Streams() {
			if len(stream.Position) > 0 || hasBodies(driver) {
				feeders[role] = name
			}
		}
	}
	roles := slices.Sorted(maps.Keys(feeders))
	if len(roles) == 0 {
		return "", "", errors.New("the rig has no tracker of positions: add a [trackers] table to a rig file, and name the file with --rig")
	}
	if names := slices.Compact(slices.Sorted(maps.Values(feeders))); role == "" && len(names) == 1 {
		preferred := append([]string{Finger, Paddle, Head}, roles...)
		role = preferred[slices.IndexFunc(preferred, func(role string) bool { return feeders[role] != "" })]
	}
	if feeders[role] == "" {
		return "", "", fmt.Errorf("name the role whose body you will move: one of %s", strings.Join(roles, ", "))
	}
	return feeders[role], role, nil
}

// Unaligned returns the tracker with no alignment and one role alone, which is renamed.
func (t Tracker) Unaligned(role, rename string) Tracker {
	t.Extra = map[string]Stream{rename: t.Streams()[role]}
	t.Head, t.Paddle, t.Finger, t.Gaze, t.Alignment = nil, nil, nil, nil, nil
	return t
}
