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
)

const (
	mostPictures     = 20
	largestModelFile = 4 << 20
)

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
	results, err := disk.ReadFile(filepath.Join(folder, "lstm-results.txt"), largestModelFile)
	if err != nil {
		return nil, fmt.Errorf("%s has no results of training (%w): give --model a folder in which `handeye train` has finished", folder, err)
	}
	s := &section{Title: "LSTM model", Subtitle: "From a folder that training wrote, and of the throws that it was given.", Simulated: strings.Contains(string(results), "SIMULATED")}
	p := s.part("Prediction through the blank")
	p.Blocks = append(p.Blocks, block{Listing: &listing{"Errors on the test throws", string(results), true}})
	names, _ := fs.Glob(os.DirFS(folder), "lstm-fig*.svg") // the pattern is well formed
	if len(names) > mostPictures {
		return nil, fmt.Errorf("%s has over %d figures, which is more than training writes: move the others away", folder, mostPictures)
	} else if len(names) == 0 {
		p.say("The folder has no figures as SVG.")
	}
	for _, name := range names {
		drawing, err := disk.ReadFile(filepath.Join(folder, name), largestModelFile)
		if err != nil {
			return nil, fmt.Errorf("%w: a figure that training wrote is a file of at most %d MiB, so move this one away", err, largestModelFile>>20)
		}
		number, about, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(name, "lstm-fig"), ".svg"), "-")
		p.Blocks = append(p.Blocks, block{Picture: &picture{
			"As the paper's Figure " + number + ": " + strings.ReplaceAll(about, "-", " "), template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(drawing)),
		}})
	}
	return s, nil
}
