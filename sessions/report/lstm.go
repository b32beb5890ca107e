package report

import (
	"encoding/base64"
	"fmt"
	"html/template"
	"io/fs"
	"os"
	"strings"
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
	files := os.DirFS(folder)
	results, err := fs.ReadFile(files, "lstm-results.txt")
	if err != nil {
		return nil, fmt.Errorf("%s has no results of training (%w): give --model a folder in which `handeye train` has finished", folder, err)
	}
	s := &section{Title: "LSTM model", Subtitle: "From a folder that training wrote, and of the throws that it was given.", Simulated: strings.Contains(string(results), "SIMULATED")}
	p := s.part("Prediction through the blank")
	p.Blocks = append(p.Blocks, block{Listing: &listing{"Errors on the test throws", string(results), true}})
	names, _ := fs.Glob(files, "lstm-fig*.svg") // the pattern is well formed
	if len(names) == 0 {
		p.say("The folder has no figures as SVG.")
	}
	for _, name := range names {
		drawing, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		number, about, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(name, "lstm-fig"), ".svg"), "-")
		p.Blocks = append(p.Blocks, block{Picture: &picture{
			"As the paper's Figure " + number + ": " + strings.ReplaceAll(about, "-", " "), template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(drawing)),
		}})
	}
	return s, nil
}
