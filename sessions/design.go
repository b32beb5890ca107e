package sessions

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"handeye/protocol"
	"handeye/protocol/catalog"
)

const maxFontBytes = 48 << 20

// Design is a protocol ready to run, with the file that it needs.
type Design struct {
	// Name begins the names of its sessions' folders.
	Name     string
	Protocol protocol.Protocol
	Font     []byte
}

// LoadDesign reads a built-in task or a protocol file, and applies a participant's hand and other changes.
func LoadDesign(nameOrPath, hand string, changes []string) (*Design, error) {
	file, err := catalog.Open(nameOrPath)
	if err != nil {
		return nil, err
	}
	d := &Design{Name: strings.TrimLeft(strings.TrimSuffix(filepath.Base(nameOrPath), filepath.Ext(nameOrPath)), ".")}
	if d.Protocol, err = catalog.Load(file); err != nil {
		return nil, err
	}
	if entry, ok := catalog.Find(d.Protocol.Describe().Task); ok && hand != "" {
		changes = append(slices.Clone(changes), entry.HandKey+"="+hand)
	}
	if len(changes) > 0 {
		if d.Protocol, err = catalog.Amend(d.Protocol, changes); err != nil {
			return nil, err
		}
	}
	if font := d.Protocol.Describe().Font; font != "" {
		if !filepath.IsAbs(font) {
			font = filepath.Join(filepath.Dir(nameOrPath), font)
		}
		d.Font, err = readFont(font)
	}
	return d, err
}

func readFont(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("the protocol's font: %w; its path counts from the protocol file's folder", err)
	}
	if !info.Mode().IsRegular() || info.Size() > maxFontBytes {
		return nil, fmt.Errorf("the protocol's font %s is not a file of up to %d MiB: name a single .ttf or .otf file", path, maxFontBytes>>20)
	}
	return os.ReadFile(path)
}

// chooseOrder returns the order of conditions that begins as the experimenter's words do, or "" for no words.
func chooseOrder(words string, orders []string) (string, error) {
	if words == "" {
		return "", nil
	}
	for _, order := range orders {
		if strings.HasPrefix(order+",", strings.ToLower(strings.ReplaceAll(words, " ", ""))+",") {
			return order, nil
		}
	}
	if len(orders) == 0 {
		return "", fmt.Errorf("this protocol has no order of conditions to choose: leave --order out")
	}
	return "", fmt.Errorf("--order %s is not an order of this protocol: use %s", words, strings.Join(orders, " or "))
}

func checkPlan(plan protocol.Plan, description protocol.Description) error {
	if plan.Trials < 0 || description.Trials > 0 && plan.Trials > description.Trials {
		return fmt.Errorf("--trials %d is not possible: this protocol has %d main trials", plan.Trials, description.Trials)
	}
	return nil
}
