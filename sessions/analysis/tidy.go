package analysis

import (
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"handeye/internal/results"
	"handeye/internal/table"
)

// tidyFiles returns the CSV tables: one observation a row, each row marked with its participant and whether they are simulated.
func tidyFiles(people []*Result) []results.File {
	return []results.File{
		tidy("estimates", people, func(r *Result) iter.Seq[Estimate] { return slices.Values(r.Estimates) }),
		tidy("hit-rates", people, func(r *Result) iter.Seq[HitRate] { return slices.Values(r.HitRates) }),
		tidy("bayes-factors", people, func(r *Result) iter.Seq[BayesFactor] { return slices.Values(r.BayesFactors) }),
		tidy("participants", people, func(r *Result) iter.Seq[overview] { return slices.Values([]overview{r.overview()}) }),
		tidy("agreement", people, func(r *Result) iter.Seq[Agreement] { return slices.Values(r.Agreement) }),
		tidy("predictions", people, func(r *Result) iter.Seq[Trial] { return r.everyTrial }),
		tidy("calibration", people, func(r *Result) iter.Seq[Bin] { return slices.Values(r.Calibration) }),
		tidy("runs", people, func(r *Result) iter.Seq[Run] { return slices.Values(r.Runs) }),
		tidy("rivals", people, func(r *Result) iter.Seq[Rival] { return slices.Values(r.Rivals) }),
		tidy("locations", people, func(r *Result) iter.Seq[Location] { return slices.Values(r.Locations) }),
		tidy("landing", people, func(r *Result) iter.Seq[Landing] { return slices.Values(r.landings()) }),
	}
}

type overview struct {
	Trials        int     `json:"trials"`
	LeftOut       int     `json:"left_out"`
	LogLikelihood float64 `json:"log_likelihood"`
	R             any     `json:"r"`
	P             any     `json:"r_p"`
	Overrides     string  `json:"overrides"`
	Damaged       bool    `json:"damaged"`
}

func (r *Result) overview() overview {
	o := overview{Trials: r.Trials, LogLikelihood: r.LogLikelihood, Overrides: strings.Join(r.Overrides, " "), Damaged: r.Damaged}
	for _, count := range r.LeftOut {
		o.LeftOut += count
	}
	if c := r.Correlation; c != nil {
		o.R, o.P = c.R, c.P
	}
	return o
}

func (r *Result) landings() []Landing {
	if r.Landing == nil {
		return nil
	}
	return []Landing{*r.Landing}
}

// tidy writes the plain fields of T as columns, under their JSON names.
func tidy[T any](name string, people []*Result, rowsOf func(*Result) iter.Seq[T]) results.File {
	fields := slices.DeleteFunc(reflect.VisibleFields(reflect.TypeFor[T]()), func(f reflect.StructField) bool {
		return f.Anonymous || f.Type.Kind() == reflect.Map || f.Type.Kind() == reflect.Slice
	})
	return results.File{Name: name + ".csv", Write: func(out io.Writer) error {
		cells := []string{"participant", "simulated"}
		for _, field := range fields {
			column, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			cells = append(cells, column)
		}
		writer := csv.NewWriter(out)
		_ = writer.Write(cells) // Error reports any failure
		for _, r := range people {
			for row := range rowsOf(r) {
				value := reflect.ValueOf(row)
				cells = append(cells[:0], table.Inert(r.Participant), cellText(r.Simulated))
				for _, field := range fields {
					cells = append(cells, table.Inert(cellText(value.FieldByIndex(field.Index).Interface())))
				}
				_ = writer.Write(cells) // Error reports any failure
			}
		}
		writer.Flush()
		return writer.Error()
	}}
}

func cellText(cell any) string {
	switch value := cell.(type) {
	case nil:
		return ""
	case string:
		return value
	case bool:
		if value {
			return "1"
		}
		return "0"
	case float64:
		return strconv.FormatFloat(value, 'g', 12, 64)
	}
	return fmt.Sprint(cell)
}
