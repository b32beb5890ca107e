package analysis

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"handeye/internal/results"
)

// Figure is a grid of panels, sized for a journal's page.
type Figure struct {
	// Name suits a file, and Title a caption.
	Name, Title string

	// panels builds them anew for each format, since drawing changes a plot.
	panels    func() []*plot.Plot
	columns   int
	panelSize vg.Point
}

// NewFigure lets other analyses lay their panels out as the fit's are.
func NewFigure(name string, columns int, panelSize vg.Point, panels func() []*plot.Plot) Figure {
	return Figure{Name: name, columns: columns, panelSize: panelSize, panels: panels}
}

// FigureFiles returns each figure in each format.
func FigureFiles(figures []Figure, formats []string) (files []results.File) {
	for _, figure := range figures {
		for _, format := range slices.Compact(slices.Sorted(slices.Values(formats))) {
			files = append(files, results.File{Name: figure.Name + "." + format, Write: func(out io.Writer) error { return figure.Write(out, format) }})
		}
	}
	return files
}

// Write draws the figure as "svg", "pdf" or "png".
func (f Figure) Write(out io.Writer, format string) error {
	panels := f.panels()
	tiles := draw.Tiles{Cols: min(f.columns, len(panels)), Rows: (len(panels) + f.columns - 1) / f.columns,
		PadX: 10, PadY: 8, PadLeft: 4, PadRight: 6, PadTop: 4, PadBottom: 4}
	width, height := f.panelSize.X*vg.Length(tiles.Cols), f.panelSize.Y*vg.Length(tiles.Rows)
	var canvas vg.CanvasWriterTo
	switch format {
	case "svg":
		canvas = vgsvg.New(width, height)
	case "pdf":
		canvas = pdfCanvas{vgpdf.New(width, height)}
	case "png":
		canvas = pngCanvas{vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(300))}
	default:
		return fmt.Errorf("figures come as svg, pdf or png, not %q", format)
	}
	page := draw.New(canvas)
	if format != "png" { // which is white already, and slow to fill
		page.SetColor(color.White)
		page.Fill(page.Path())
	}
	grid := make([][]*plot.Plot, tiles.Rows)
	for row := range grid {
		grid[row] = make([]*plot.Plot, tiles.Cols)
		copy(grid[row], panels[row*tiles.Cols:])
	}
	places := plot.Align(grid, tiles, page)
	for i, panel := range panels {
		panel.Draw(places[i/tiles.Cols][i%tiles.Cols])
	}
	_, err := canvas.WriteTo(out)
	return err
}

// pngCanvas packs lightly: the default level takes longer than the drawing.
type pngCanvas struct{ *vgimg.Canvas }

func (c pngCanvas) WriteTo(out io.Writer) (int64, error) {
	var file bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, indexedIfGrey(c.Image())); err != nil {
		return 0, err
	}
	return file.WriteTo(out)
}

// indexedIfGrey loses nothing, and saves most of the encoder's work: it has a third of the bytes, and filters none.
func indexedIfGrey(drawn image.Image) image.Image {
	full, isRGBA := drawn.(*image.RGBA)
	if !isRGBA {
		return drawn
	}
	indexed := image.NewPaletted(full.Rect, Greys())
	for i := range indexed.Pix {
		pixel := binary.LittleEndian.Uint32(full.Pix[4*i:])
		if indexed.Pix[i] = uint8(pixel); pixel != 0xff000000|pixel&0xff*0x010101 {
			return drawn
		}
	}
	return indexed
}

// Greys runs from black to white.
func Greys() color.Palette {
	greys := make(color.Palette, 256)
	for i := range greys {
		greys[i] = color.Gray{Y: uint8(i)}
	}
	return greys
}

// pdfCanvas draws as outlines any text beyond ASCII, which vgpdf would garble.
type pdfCanvas struct{ *vgpdf.Canvas }

func (c pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		c.Canvas.FillString(face, at, text)
		return
	}
	const em = 1024
	point := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(face.Font.Size / (64 * em)))
	}
	for _, r := range text {
		// A character that the font lacks comes out as its empty box.
		glyph, _ := face.Face.GlyphIndex(nil, r)
		segments, _ := face.Face.LoadGlyph(nil, glyph, fixed.I(em), nil)
		var outline vg.Path
		var pen vg.Point
		for _, s := range segments {
			from := pen
			switch pen = point(s.Args[0]); s.Op {
			case sfnt.SegmentOpMoveTo:
				outline.Move(pen)
			case sfnt.SegmentOpQuadTo:
				control := pen.Scale(2. / 3)
				pen = point(s.Args[1])
				outline.CubeTo(from.Scale(1./3).Add(control), pen.Scale(1./3).Add(control), pen)
			default:
				outline.Line(pen)
			}
		}
		c.Fill(outline)
		at.X += face.Width(string(r))
	}
}
