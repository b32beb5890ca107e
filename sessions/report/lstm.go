package report

import (
	"encoding/base64"
	"fmt"
	"html/template"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"handeye/internal/disk"
	"handeye/internal/results"
)

// mostModelBytes is for all of a folder's figures. Each window's take about 100 kB.
const mostModelBytes = 64 << 20

// picture is a figure from a file. A browser runs nothing in an image, whatever the file holds.
type picture struct {
	Title  string
	Source template.URL
}

// modelSection has the results and figures that training left in a folder. It is nil for no folder.
func modelSection(folder string) (*section, error) {
	if folder == "" {
		return nil, nil
	}
	summary, err := disk.ReadFile(filepath.Join(folder, "lstm-results.txt"), mostModelBytes)
	if err != nil {
		return nil, fmt.Errorf("%s has no results of training (%w): give --model a folder in which `handeye train` has finished", folder, err)
	}
	if _, err := os.Stat(filepath.Join(folder, "lstm-"+results.Mark)); err == nil {
		return nil, fmt.Errorf("training has not finished in %s, so its figures may be an earlier run's: wait for it, or give that `handeye train` command again", folder)
	}
	s := &section{Title: "LSTM model", Subtitle: "From a folder that training wrote, and of the throws that it was given.", Simulated: strings.Contains(string(summary), "SIMULATED")}
	p := s.part("Prediction through the blank")
	p.Blocks = append(p.Blocks, block{Listing: &listing{"Errors on the test throws", string(summary), true}})
	names, _ := fs.Glob(os.DirFS(folder), "lstm-fig*.svg") // the pattern is well formed
	if len(names) == 0 {
		p.say("The folder has no figures as SVG.")
	}
	room := int64(mostModelBytes)
	for _, name := range names {
		drawing, err := disk.ReadFile(filepath.Join(folder, name), room)
		if room -= int64(len(drawing)); err != nil {
			return nil, fmt.Errorf("%w: training's figures are files of at most %d MiB together, so move this one away", err, mostModelBytes>>20)
		}
		number, about, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(name, "lstm-fig"), ".svg"), "-")
		p.Blocks = append(p.Blocks, block{Picture: &picture{
			"As the paper's Figure " + number + ": " + strings.ReplaceAll(about, "-", " "), template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(drawing)),
		}})
	}
	return s, nil
}
