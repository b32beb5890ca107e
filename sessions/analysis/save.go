package analysis

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"handeye/internal/disk"
)

// Save writes the text, the JSON, the tidy tables and the figures into a folder, and returns how many files that is.
// Every name begins with "fit", so that only an earlier fit's files are replaced.
func Save(ctx context.Context, folder string, results []*Result, notes, formats []string) (int, error) {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return 0, fmt.Errorf("%w: name a folder of your own with --out", err)
	}
	all := files(results, notes, formats)
	return len(all), inParallel(ctx, len(all), func(i int) error {
		return disk.Replace(filepath.Join(folder, "fit-"+all[i].Name), all[i].Write)
	})
}

func files(results []*Result, notes, formats []string) []File {
	all := append(TidyFiles(results),
		File{"results.json", func(out io.Writer) error { return WriteJSON(out, results) }},
		File{"results.txt", func(out io.Writer) error {
			if len(notes) > 0 {
				fmt.Fprint(out, strings.Join(notes, "\n"), "\n\n")
			}
			return WriteText(out, Tables(results))
		}})
	for _, figure := range Figures(results) {
		for _, format := range slices.Compact(slices.Sorted(slices.Values(formats))) {
			all = append(all, File{figure.Name + "." + format, func(out io.Writer) error { return figure.Write(out, format) }})
		}
	}
	return all
}
