package training

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"handeye/internal/table"
	"handeye/units"
)

// maxMetres catches a table in millimetres or centimetres, and keeps every feature within float32.
const maxMetres = 300

func axes(prefix, letters string) (names []string) {
	for _, letter := range letters {
		names = append(names, prefix+string(letter))
	}
	return names
}

func poseNames(thing string) []string {
	return slices.Concat(axes(thing+"_", "xyz"), axes(thing+"_q", "xyzw"))
}

// columns are those of a per-frame table. The optional ones may be nil.
type columns struct {
	*table.Table
	trial, time, visible                                    *table.Column
	participant, session, practice, simulated, hand, radius *table.Column
	ball, head, paddle, eye                                 []*table.Column
	// err is the first complaint, so that a row can be read without a check for each cell.
	err error
}

func readColumns(path, sheet string) (*columns, error) {
	wanted := slices.Concat(axes("ball_", "xyz"), poseNames("head"), poseNames("paddle"), axes("eye_", "xyz"),
		[]string{"trial", "time_s", "t_s", "ball_visible", "participant", "session", "practice", "simulated", "hand", "ball_radius"})
	t, err := table.Read(path, table.Options{Wanted: wanted, Sheet: sheet})
	if err != nil {
		return nil, err
	}
	if t.Rows() == 0 {
		return nil, fmt.Errorf("%s has no rows below its header: give a row for each frame", t.Name)
	}
	c := &columns{Table: t}
	c.trial, c.time, c.visible = c.need("trial"), c.need("time_s", "t_s"), c.need("ball_visible")
	c.participant, c.session, c.practice = c.find("participant"), c.find("session"), c.find("practice")
	c.simulated, c.hand, c.radius = c.find("simulated"), c.find("hand"), c.find("ball_radius")
	c.ball, c.head = c.needAll(axes("ball_", "xyz")), c.needAll(poseNames("head"))
	c.paddle, c.eye = c.optional(poseNames("paddle")), c.optional(axes("eye_", "xyz"))
	if c.paddle == nil && c.eye == nil {
		c.fail(fmt.Errorf("%s has neither gaze nor a paddle: fill in eye_x, eye_y and eye_z, or %s", c.Name, strings.Join(poseNames("paddle"), ", ")))
	}
	return c, c.err
}

func (c *columns) fail(err error) { c.err = cmp.Or(c.err, err) }

func (c *columns) find(names ...string) *table.Column {
	column, err := c.Column(names...)
	c.fail(err)
	return column
}

func (c *columns) need(names ...string) *table.Column {
	column := c.find(names...)
	if column == nil {
		c.fail(fmt.Errorf("%s has no column %s: a per-frame table needs trial, time_s, ball_visible, ball_x, ball_y, ball_z, %s, and the eye or the paddle",
			c.Name, names[0], strings.Join(poseNames("head"), ", ")))
	}
	return column
}

func (c *columns) needAll(names []string) (all []*table.Column) {
	for _, name := range names {
		all = append(all, c.need(name))
	}
	return all
}

// optional returns nil for a stream whose columns are all absent or empty.
func (c *columns) optional(names []string) []*table.Column {
	for _, name := range names {
		column := c.find(name)
		for row := 0; column != nil && row < c.Rows(); row++ {
			if !column.Missing(row) {
				return c.needAll(names)
			}
		}
	}
	return nil
}

func (c *columns) text(column *table.Column, row int, otherwise string) string {
	if column == nil {
		return otherwise
	}
	text, err := column.Text(row)
	if err == nil && text == "" {
		err = column.Errorf(row, "is empty: fill it in on every row")
	}
	c.fail(err)
	return text
}

func (c *columns) flag(column *table.Column, row int) bool {
	if column == nil {
		return false
	}
	yes, known, err := column.Flag(row)
	if err == nil && !known {
		err = column.Errorf(row, "is empty: give 1 or 0")
	}
	c.fail(err)
	return yes
}

// metres returns NaN for an empty cell.
func (c *columns) metres(column *table.Column, row int) float64 {
	value, err := column.Number(row)
	if math.Abs(value) > maxMetres {
		err = column.Errorf(row, "is beyond %d: give lengths in metres", maxMetres)
	}
	c.fail(err)
	return value
}

func (c *columns) vector(xyz []*table.Column, row int) units.Vec3 {
	return units.Vec3{c.metres(xyz[0], row), c.metres(xyz[1], row), c.metres(xyz[2], row)}
}

// pose has NaN in it if a cell is empty or the quaternion is zero, as trackers mark a lost sample.
func (c *columns) pose(all []*table.Column, row int) units.Pose {
	rotation := units.Rotation{V: c.vector(all[3:], row), W: c.metres(all[6], row)}
	length := rotation.Len()
	if length > 0 && math.Abs(length-1) > 0.1 {
		c.fail(all[6].Errorf(row, "ends a quaternion of length %.3g: give a unit quaternion, or empty cells where tracking was lost", length))
	}
	return units.Pose{Position: c.vector(all, row), Orientation: rotation.Scale(1 / length)}
}

func (c *columns) seconds(row int) float64 {
	seconds, err := c.time.Number(row)
	if err == nil && math.IsNaN(seconds) {
		err = c.time.Errorf(row, "is empty: give every row its time in seconds")
	}
	c.fail(err)
	return seconds
}

func (c *columns) isLeftHanded(row int) bool {
	hand := table.Key(c.text(c.hand, row, "right"))
	if !slices.Contains([]string{"left", "l", "right", "r"}, hand) {
		c.fail(c.hand.Errorf(row, "is not a hand: write left or right"))
	}
	return strings.HasPrefix(hand, "l")
}

func (c *columns) ballRadius(row int) float64 {
	if c.radius == nil {
		return paperBallRadius
	}
	radius := c.metres(c.radius, row)
	if !(radius > 0) {
		c.fail(c.radius.Errorf(row, "is not a radius: give it in metres, above 0"))
	}
	return radius
}
