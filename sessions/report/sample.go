package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"handeye/sessions/analysis"
)

// sample holds known values. What cannot be had from too few of them is NaN, and is written as nothing.
type sample []float64

func isKnown(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

func (s sample) mean() float64 { return stat.Mean(s, nil) }

func (s sample) sd() float64 {
	if len(s) < 2 {
		return math.NaN()
	}
	return stat.StdDev(s, nil)
}

func (s sample) standardError() float64 { return s.sd() / math.Sqrt(float64(len(s))) }

func (s sample) median() float64 {
	if len(s) == 0 {
		return math.NaN()
	}
	sorted := slices.Clone(s)
	slices.Sort(sorted)
	return (sorted[(len(s)-1)/2] + sorted[len(s)/2]) / 2
}

func (s sample) least() float64 {
	if len(s) == 0 {
		return math.NaN()
	}
	return slices.Min(s)
}

func (s sample) greatest() float64 {
	if len(s) == 0 {
		return math.NaN()
	}
	return slices.Max(s)
}

// against is Student's two-sided test of the mean against a value.
func (s sample) against(value float64) string {
	t := (s.mean() - value) / s.standardError()
	if !isKnown(t) {
		return ""
	}
	p, verdict := 2*distuv.StudentsT{Sigma: 1, Nu: float64(len(s) - 1)}.Survival(math.Abs(t)), "p < 0.001"
	if p >= 0.001 {
		verdict = fmt.Sprintf("p = %.3f", p)
	}
	return fmt.Sprintf("t(%d) = %.2f, %s", len(s)-1, t, verdict)
}

// extent gives the least and the greatest, or one number if they read alike.
func (s sample) extent(decimals int) string {
	return strings.Join(slices.Compact([]string{fixed(s.least(), decimals), fixed(s.greatest(), decimals)}), " to ")
}

// decimals is enough to show the spread to three figures.
func (s sample) decimals() int {
	if size := math.Log10(s.sd()); isKnown(size) {
		return min(max(2-int(math.Floor(size)), 0), 6)
	}
	return 3
}

// histogram has its bins in common with those of the other parts of a whole.
func (s sample) histogram(whole sample) []analysis.Point {
	if len(s) == 0 {
		return nil
	}
	bins := min(max(int(math.Sqrt(float64(len(whole)))), 5), 30)
	low, high := slices.Min(whole), slices.Max(whole)
	if high-low < 1e-3 {
		margin := max(1, math.Abs(low)/1e3)
		low, high = low-margin, high+margin
	}
	width, points := (high-low)/float64(bins), make([]analysis.Point, bins)
	for i := range points {
		points[i].X = low + (float64(i)+0.5)*width
	}
	for _, value := range s {
		points[min(int((value-low)/width), bins-1)].Y++
	}
	return points
}

// withSD gives the mean, and the SD in brackets if there is one.
func (s sample) withSD(format func(float64) string) string {
	if len(s) < 2 {
		return format(s.mean())
	}
	return fmt.Sprintf("%s (SD %s)", format(s.mean()), format(s.sd()))
}
