package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"handeye/model/belief"
	"handeye/units"
)

const paperStep units.Degrees = 30

// targetOrder gives the targets their indices in a layout.
type targetOrder struct {
	names   []string
	ofLabel []int
}

func (r *reading) targetOrder() (targetOrder, error) {
	l := &r.target
	order := targetOrder{names: r.source.Targets}
	if order.names == nil {
		number := func(name string) float64 { return l.numbers[slices.Index(l.names, name)] }
		order.names = slices.SortedFunc(slices.Values(l.names), func(a, b string) int {
			return cmp.Or(cmp.Compare(number(a), number(b)), cmp.Compare(strings.ToLower(a), strings.ToLower(b)))
		})
	}
	for label, name := range l.names {
		index := slices.IndexFunc(order.names, func(listed string) bool { return strings.EqualFold(strings.TrimSpace(listed), name) })
		refuse := func(problem string) (targetOrder, error) {
			first := slices.IndexFunc(r.rows, func(row *row) bool { return int(row.target) == label })
			return order, l.column.Errorf(first, "%.40q %s", name, problem)
		}
		if index < 0 {
			return refuse("is not among --targets: add it there, or correct it")
		}
		if math.IsNaN(l.numbers[label]) && r.source.Targets == nil && r.targetX == nil {
			return refuse("is not a number, so its place is unknown: correct it, or list the targets in order, as in --targets left,middle,right")
		}
		order.ofLabel = append(order.ofLabel, index)
	}
	if len(order.names) < 2 || len(order.names) > belief.MaxTargets {
		return order, fmt.Errorf("%s: the model needs 2 to %d targets, and there are %d: check the column %q", r.table.Name, belief.MaxTargets, len(order.names), l.column.Name)
	}
	return order, nil
}

// meanPlaces returns each target's mean coordinates, by label. They are NaN where there are none.
func meanPlaces(rows []*row, targets int) []units.Point {
	places, counts := make([]units.Point, targets), make([]float64, targets)
	for _, row := range rows {
		if !math.IsNaN(row.place.X + row.place.Y) {
			places[row.target].X += row.place.X
			places[row.target].Y += row.place.Y
			counts[row.target]++
		}
	}
	for k, count := range counts {
		places[k] = units.Point{X: places[k].X / count, Y: places[k].Y / count}
	}
	return places
}

// place gives a person a layout. A target that they never saw stands where it did for everyone.
func (r *reading) place(p *Person, rows []*row, order targetOrder, everyones []units.Point) error {
	p.TargetNames = order.names
	if r.targetX == nil {
		return r.placeOnArc(p)
	}
	places := slices.Repeat([]units.Point{{X: math.NaN()}}, len(order.names))
	for label, place := range meanPlaces(rows, len(everyones)) {
		if places[order.ofLabel[label]] = place; math.IsNaN(place.X) {
			places[order.ofLabel[label]] = everyones[label]
		}
	}
	p.Unit = r.unit()
	if r.source.ownArc {
		p.Layout, p.Radius = belief.Arc(len(places), r.source.Step), places[order.ofLabel[0]].Length()
		return nil
	}
	if err := r.checkPlaces(belief.NewLayout(places), rows, order); err != nil {
		return err
	}
	p.Radius = r.unitOfDistance(places)
	for k, place := range places {
		places[k] = units.Point{X: place.X / p.Radius, Y: place.Y / p.Radius}
	}
	p.Layout = belief.NewLayout(places)
	if gaps := nearestGaps(p.Layout); slices.Min(gaps) < 1e-3 || slices.Max(gaps) > 1e3 {
		return fmt.Errorf("neighbouring targets would be %.3g to %.3g radii apart: give --radius in the units of the coordinates", slices.Min(gaps), slices.Max(gaps))
	}
	return nil
}

func (r *reading) placeOnArc(p *Person) error {
	targets, step := len(p.TargetNames), cmp.Or(r.source.Step, paperStep)
	if float64(targets)*float64(step) > 360 {
		return fmt.Errorf("%s has %d targets, which do not fit round a circle %v° apart: give --step %d or less, or add columns target_x and target_y",
			r.table.Name, targets, step, 360/targets)
	}
	p.Layout, p.Radius = belief.Arc(targets, step), 1
	r.study.note("There are no coordinates, so targets %s are placed %v° apart on an arc, in that order.", strings.Join(p.TargetNames, ", "), step)
	return nil
}

func nearestGaps(layout belief.Layout) []float64 {
	gaps := slices.Repeat([]float64{math.Inf(1)}, layout.Targets())
	for a := range gaps {
		for b := range gaps {
			if a != b {
				gaps[a] = min(gaps[a], layout.Distance(a, b))
			}
		}
	}
	return gaps
}

func (r *reading) checkPlaces(layout belief.Layout, rows []*row, order targetOrder) error {
	for k, name := range order.names {
		if math.IsNaN(layout.Place(k).X) {
			return fmt.Errorf("%s has no coordinates for target %s: fill them in, or give --column target_x= --column target_y=", r.table.Name, name)
		}
	}
	gaps := nearestGaps(layout)
	for _, row := range rows {
		k := order.ofLabel[row.target]
		if gaps[k] == 0 {
			return r.targetX.Errorf(int(row.index), "target %s stands in the same place as another: give them one name, or correct the coordinates", order.names[k])
		}
		if row.place.Sub(layout.Place(k)).Length() > gaps[k]/2 {
			return r.targetX.Errorf(int(row.index), "target %s is far from its usual place, (%.4g, %.4g): correct the coordinates, or give each place a name of its own",
				order.names[k], layout.Place(k).X, layout.Place(k).Y)
		}
	}
	return nil
}

// unitOfDistance keeps phi on the scale of the paper's, whatever the coordinates were measured in.
func (r *reading) unitOfDistance(places []units.Point) float64 {
	if r.source.Radius > 0 {
		return r.source.Radius
	}
	if radius, onCircle := circleThrough(places); onCircle {
		r.study.note("The %d targets lie on a circle of radius %s, which is the unit of distance.", len(places), withUnit(radius, r.unit()))
		return radius
	}
	gaps, sum := nearestGaps(belief.NewLayout(places)), 0.0
	for _, gap := range gaps {
		sum += gap
	}
	radius := sum / float64(len(gaps)) / belief.Arc(2, paperStep).Distance(0, 1)
	r.study.note("The %d targets do not mark out a circle, so the unit of distance is %s, which sets neighbours as far apart as on the default arc. --radius gives another.",
		len(places), withUnit(radius, r.unit()))
	return radius
}

func withUnit(length float64, unit string) string {
	return strings.TrimSpace(fmt.Sprintf("%.4g %s", length, unit))
}

// circleThrough tries a circle about the origin, and then the least-squares circle.
func circleThrough(places []units.Point) (radius float64, onCircle bool) {
	centres := []units.Point{{}}
	terms, squares := mat.NewDense(len(places), 3, nil), mat.NewVecDense(len(places), nil)
	extent := 0.0
	for k, place := range places {
		terms.SetRow(k, []float64{2 * place.X, 2 * place.Y, 1})
		squares.SetVec(k, place.X*place.X+place.Y*place.Y)
		for _, other := range places {
			extent = max(extent, place.Sub(other).Length())
		}
	}
	var solution mat.VecDense
	if len(places) > 2 && solution.SolveVec(terms, squares) == nil {
		centres = append(centres, units.Point{X: solution.AtVec(0), Y: solution.AtVec(1)})
	}
	for _, centre := range centres {
		nearest, furthest := math.Inf(1), 0.0
		for _, place := range places {
			nearest, furthest = min(nearest, place.Sub(centre).Length()), max(furthest, place.Sub(centre).Length())
		}
		// A straight row lies on a huge circle, which is no arc.
		if radius = (nearest + furthest) / 2; furthest-nearest < 0.02*min(radius, extent) && radius < 4*extent {
			return radius, true
		}
	}
	return 0, false
}
