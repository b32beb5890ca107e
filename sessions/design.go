package sessions

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"handeye/internal/disk"
	usertable "handeye/internal/table"
	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/protocol/catalog"
)

// maxFileBytes leaves room for the rest of a journal's first record.
const maxFileBytes = 60 << 20

// Design is a protocol ready to run, with the files that it names.
type Design struct {
	// Name begins the names of its sessions' folders.
	Name     string
	Protocol protocol.Protocol
	Files    map[string][]byte

	bytes int64
}

// LoadDesign reads a built-in task or a protocol file, and applies a participant's hand and other changes.
func LoadDesign(nameOrPath, hand string, changes []string, own ...catalog.Entry) (*Design, error) {
	file, err := catalog.Open(nameOrPath, own...)
	if err != nil {
		return nil, err
	}
	written, err := catalog.Load(file, own...)
	if err != nil {
		return nil, err
	}
	if hand != "" {
		changes = append(slices.Clone(changes), catalog.HandKey(file)+"="+hand)
	}
	if len(changes) == 0 {
		return newDesign(nameOrPath, written)
	}
	amended, err := catalog.Amend(written, changes, own...)
	if err != nil {
		return nil, err
	}
	d, err := newDesign(nameOrPath, amended)
	if err != nil {
		// A mistake that the file has by itself is better told with its line.
		mistake, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "--set: "), "\n")
		if _, inFile := newDesign(nameOrPath, written); inFile != nil && strings.Contains(inFile.Error(), mistake) {
			err = inFile
		}
	}
	return d, err
}

// RefuseIgnoredEdits fails if a task is named while the working folder holds an edited file for it, such
// as `handeye new` writes. Running the defaults then is hardly ever what was meant.
func RefuseIgnoredEdits(name string, own ...catalog.Entry) error {
	builtIn, ok := catalog.Find(name, own...)
	edited, err := tomlfile.Read(name + ".toml")
	if ok && err == nil && !bytes.Equal(edited.Text, builtIn.Template) {
		return fmt.Errorf("%q means the built-in defaults, but %s here has been edited: name that file instead, or rename it to use the defaults", name, edited.Name)
	}
	return nil
}

func newDesign(path string, p protocol.Protocol) (d *Design, err error) {
	d = &Design{Protocol: p, Files: map[string][]byte{}, Name: strings.TrimLeft(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), ".")}
	read := func(name string) ([]byte, error) { return d.keep(filepath.Dir(path), name) }
	if user, ok := p.(protocol.FileUser); ok {
		if err := user.ReadFiles(read); err != nil {
			return nil, err
		}
	}
	if font := p.Describe().Font; font != "" {
		_, err = read(font)
	}
	return d, err
}

// keep reads a file that the protocol names, and holds it for the session.
func (d *Design) keep(folder, name string) ([]byte, error) {
	if content, kept := d.Files[name]; kept {
		return content, nil
	}
	path := filepath.FromSlash(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	content, err := disk.ReadFile(path, maxFileBytes-d.bytes)
	switch {
	case errors.Is(err, disk.ErrNotPlain):
		return nil, fmt.Errorf("the protocol names %s, which is not a plain file: name the file itself", name)
	case errors.Is(err, disk.ErrTooLarge):
		return nil, fmt.Errorf("with %s, the protocol's files are over %d MiB together: use smaller ones", name, maxFileBytes>>20)
	case err != nil:
		return nil, fmt.Errorf("the protocol names %s: %w; a path counts from the protocol file's folder", name, err)
	}
	d.Files[name], d.bytes = content, d.bytes+int64(len(content))
	return content, usertable.CheckWorkbook(name, content)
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
		return "", errors.New("this protocol has no order of conditions to choose: leave --order out")
	}
	return "", fmt.Errorf("--order %s is not an order of this protocol: use %s", words, strings.Join(orders, " or "))
}

func checkPlan(plan protocol.Plan, description protocol.Description) error {
	if plan.Trials < 0 || description.Trials > 0 && plan.Trials > description.Trials {
		return fmt.Errorf("--trials %d is not possible: this protocol has %d main trials", plan.Trials, description.Trials)
	}
	return nil
}
