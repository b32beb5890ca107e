package analysis

import (
	"fmt"
	"io"
	"strings"

	"handeye/internal/results"
)

// Files returns the text, the JSON, the tidy tables and the figures.
func Files(people []*Result, notes, formats []string) []results.File {
	all := append(tidyFiles(people),
		results.File{Name: "results.json", Write: func(out io.Writer) error { return WriteJSON(out, people) }},
		results.File{Name: "results.txt", Write: func(out io.Writer) error {
			if len(notes) > 0 {
				if _, err := fmt.Fprint(out, strings.Join(notes, "\n"), "\n\n"); err != nil {
					return err
				}
			}
			return WriteText(out, Tables(people))
		}})
	return append(all, FigureFiles(Figures(people), formats)...)
}
