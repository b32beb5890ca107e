package catching

import (
	"math"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/display"
	"handeye/protocol"
	"handeye/units"
)

const (
	standRadius = 0.3
	// textShare is the font's size as a share of the screen's or panel's width.
	textShare = 1.0 / 35
)

// wording is the protocol's texts as they read on one rig.
type wording struct{ texts }

func (x texts) forRig(startKey string, onPointer bool) *wording {
	name := startKey
	if strings.HasPrefix(startKey, "button") {
		name = x.Button
	}
	if onPointer {
		name, x.Instructions = strings.ReplaceAll(x.Pointer, "{key}", name), x.PointerInstructions
	}
	if startKey == protocol.AutomaticStart {
		x.GoOn, x.Ready, x.RedoChoice = "", "", ""
	}
	for _, text := range []*string{&x.Instructions, &x.GoOn, &x.Ready, &x.TooShort, &x.PracticeOver, &x.Rest, &x.Calibration, &x.Redo, &x.RedoChoice, &x.Finished} {
		*text = strings.ReplaceAll(*text, "{key}", name)
	}
	return &wording{x}
}

func (w *wording) prompted(text string) string { return joinLines(text, w.GoOn) }

func joinLines(first, second string) string { return strings.Trim(first+"\n"+second, "\n") }

func (t *task) scoreLine(practice bool) string {
	caught, throws := t.tally(practice)
	return strings.NewReplacer("{caught}", strconv.Itoa(caught), "{throws}", strconv.Itoa(throws)).Replace(t.words.Score)
}

// compose makes the scene for the frame at t.now.
func (t *task) compose() {
	scene, w := &t.scene, &t.throw
	scene.Name, scene.Background, scene.Items, scene.Patch = string(t.phase), display.Color{}, scene.Items[:0], false
	scene.World = display.World{
		Solids: scene.World.Solids[:0], Eye: t.eye(), Panel: t.layout.panel,
		FieldOfView: units.FromRadians(2 * math.Atan(t.setup.Screen.HeightCM/2/t.focalCM)),
	}
	if raw, known := t.streams.eye.Guess(t.now); known && t.now.Sub(t.streams.eye.Latest(t.now)) < longestGuess {
		scene.World.Gaze = t.calibrator.correction().Apply(raw)
	}
	if t.phase == calibrating {
		t.addTarget(t.calibrator.targets[0])
		return
	}

	scene.World.Room = t.layout.room
	if t.streams.hasHead {
		t.addSolid(display.Solid{
			Name: "stand", Shape: display.Cylinder, Radius: standRadius, Thickness: 0.01, Color: display.Color{0.05, 0.2, 0.8, 1},
			Pose: units.Pose{Position: t.layout.stand, Orientation: mgl64.QuatRotate(math.Pi/2, units.Vec3{1, 0, 0})},
		})
	}
	blanked := t.phase == flying && w.stretch == inBlank
	if blanked {
		scene.Name = sceneBlank
	} else if t.phase == held || t.phase == flying || t.phase == afterwards && w.stretch == postBlank {
		t.addSolid(display.Solid{Name: "ball", Shape: display.Sphere, Pose: units.PoseAt(w.ball), Radius: t.Ball.Radius, Color: display.Color(t.Ball.Color)})
	}
	scene.Patch = t.phase == flying && !blanked
	if pose, known := t.streams.paddle.Guess(t.now); known {
		t.addSolid(display.Solid{Name: "paddle", Shape: display.Cylinder, Pose: pose, Radius: t.Paddle.Radius, Thickness: t.Paddle.Thickness, Color: display.Color(t.Paddle.Color)})
	}

	if !t.streams.hasPaddle {
		t.addGuides()
	}
	message := t.message
	if t.phase == ready {
		if words, untracked := t.streams.untracked(t.now, &t.Text); untracked {
			message = words
		}
	}
	if message != "" {
		t.addMessage(message)
	}
}

func (t *task) eye() units.Pose {
	if !t.streams.hasHead {
		return t.layout.fixedEye
	}
	if pose, known := t.streams.head.Guess(t.now); known {
		return pose
	}
	return t.layout.standingEye
}

func (t *task) addSolid(solid display.Solid) {
	t.scene.World.Solids = append(t.scene.World.Solids, solid)
}

// addTarget shows a dot with a dark centre on plain grey: a room sliding behind it would draw the eye along.
func (t *task) addTarget(at units.Vec3) {
	t.scene.Background = display.Color{0.18, 0.18, 0.18, 1}
	dot := display.Solid{Name: "target", Shape: display.Sphere, Pose: units.PoseAt(at), HeadFixed: true, Color: display.White}
	dot.Radius = at.Len() * math.Tan(t.Calibration.Target.Radians()/2)
	t.addSolid(dot)
	dot.Radius, dot.Color = dot.Radius/3, display.Color{0, 0, 0, 1}
	t.addSolid(dot)
}

// addMessage puts text on a dark band, above the launch and the arrival so that it hides neither.
func (t *task) addMessage(text string) {
	screen := t.setup.Screen
	em, lines := screen.WidthCM*textShare, 0
	for line := range strings.Lines(text) {
		lines += 1 + len(line)/68 // about what fits across; the band only has to be tall enough
	}
	height := em * (1.3*float64(lines) + 1)
	at := units.Point{Y: max(0, min(screen.HeightCM/4, (screen.HeightCM-height)/2))}
	t.scene.Items = append(t.scene.Items,
		display.Item{Shape: display.Rectangle, At: at, Size: screen.WidthCM, Stroke: height, Color: display.Color{0, 0, 0, 0.9}},
		display.Item{Shape: display.Text, At: at, Size: em, Color: display.White, Text: text})
}
