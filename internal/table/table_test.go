package table

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
)

const (
	clean = "name,size_cm,seen\nZoë,-1.5,1\nBo,2.125,0\n"
	want  = "Zoë -1.5 true;Bo 2.125 false;"
)

func sample() Options { return Options{Wanted: []string{"name", "size_cm", "seen"}} }

// summary reads every cell as its user would.
func summary(content string, options Options) (string, error) {
	t, err := Parse("people", []byte(content), options)
	if err != nil {
		return "", err
	}
	var columns []*Column
	for _, name := range sample().Wanted {
		column, err := t.Column(name)
		if column == nil {
			return "", errors.Join(err, errors.New("no column "+name))
		}
		columns = append(columns, column)
	}
	var text string
	for row := range t.Rows() {
		name, err1 := columns[0].Text(row)
		size, err2 := columns[1].Number(row)
		seen, _, err3 := columns[2].Flag(row)
		if err := errors.Join(err1, err2, err3); err != nil {
			return "", err
		}
		text += fmt.Sprint(name, " ", size, " ", seen, ";")
	}
	return text, nil
}

func workbook(t testing.TB, sheets ...[][]any) string {
	book := excelize.NewFile()
	for i, rows := range sheets {
		name := fmt.Sprint("Sheet", i+1)
		_, err := book.NewSheet(name)
		for r, row := range rows {
			if row != nil {
				err = errors.Join(err, book.SetSheetRow(name, fmt.Sprint("B", r+1), &row))
			}
		}
		rounded, styleErr := book.NewStyle(&excelize.Style{NumFmt: 1})
		if err := errors.Join(err, styleErr, book.SetColStyle(name, "C", rounded)); err != nil {
			t.Fatal(err)
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return content.String()
}

func people() [][]any {
	return [][]any{{"Our study"}, nil, {"Name", "Size (cm)", "Seen"}, {"Zoë", -1.5, true}, nil, {"Bo", "2.125", false, nil, "a remark"}}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, content := range map[string]string{
		"clean":          clean,
		"BOM and CRLF":   "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(clean, "\n", "\r"),
		"Unicode text":   utf16,
		"decimal commas": "sep=;\nname;size_cm;seen\nZoë;-1,5;WAHR\nBo;2,125;FALSCH\n",
		"title":          "Our study, 2024\nname: the pilot\n\n" + clean,
		"empty rows":     "name,size_cm,seen,,\n,,\nZoë,-1.5,1,,\n  \n# rested here\nBo,2.125,0\n,,,\n\n",
		"spelling":       "Seen , \"Size (cm)\", NAME\nYes, −1.5, \"Zoe\u0308\"\n0.0, 2.125 ,Bo\u00a0",
		"joined files":   "name,size_cm,seen\nZoë,-1.5,1\n\ufeffname,size_cm,seen\nBo,2.125,0\n",
		"workbook":       workbook(t, people()),
	} {
		for _, options := range []Options{sample(), {}} {
			if got, err := summary(content, options); got != want {
				t.Errorf("%s, wanting %v: %q, %v", name, options.Wanted, got, err)
			}
		}
	}
}

func TestSheets(t *testing.T) {
	if got, err := summary(workbook(t, [][]any{{"Notes", "on", "the", "study"}}, people()), sample()); got != want {
		t.Errorf("a later sheet: %q, %v", got, err)
	}
	two, options := workbook(t, people()[:4], people()), sample()
	if _, err := summary(two, options); !errors.Is(err, ErrManySheets) {
		t.Errorf("two tables: %v", err)
	}
	options.Sheet = "sheet2"
	if got, err := summary(two, options); got != want {
		t.Errorf("a chosen sheet: %q, %v", got, err)
	}
}

func TestThousands(t *testing.T) {
	got, err := summary("name;size_cm;seen\nA;1,234;1\nB;1,234.5;1\nC;1 234;1\nD;NA;", sample())
	if got != "A 1234 true;B 1234.5 true;C 1234 true;D NaN false;" {
		t.Errorf("%q, %v", got, err)
	}
}

func TestComplaintsNameTheCause(t *testing.T) {
	for content, complaint := range map[string]string{
		"":                                "is empty",
		"1,2,3\n4,5,6":                    "no row of column names",
		"Title\n\n" + clean + "Al,3 cm,1": `row 6, column "size_cm": "3 cm" is not a number`,
		clean + "Al,inf,1":                "is not a number",
		clean + "Al,3,2":                  `"2" is neither yes nor no`,
		clean + "Al,3,5,1":                "row 4 has 4 cells, but the header has 3",
		clean + "\"Al,3,1\nCy,4,1\n":      "row 4 has a stray quote",
		clean + "Ren\xe9,3,1":             "is not UTF-8",
		"name;size_cm;seen\nA;1,234;1":    "decimal comma or a thousands separator",
		"name,Name,size_cm,seen":          "columns 1 and 2 are both called",
		"\xd0\xcf\x11\xe0\x00":            "save it as CSV UTF-8",
		workbook(t, people())[:300]:       "is damaged",
		workbook(t, append(people(), []any{"Al", "?"})): `row 7, column "Size (cm)"`,
	} {
		if _, err := summary(content, sample()); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("%.40q: got %v, want %q", content, err, complaint)
		}
	}
}

func readFile(t *testing.T, content string, size int) (*Table, error) {
	path := filepath.Join(t.TempDir(), "table")
	if err := errors.Join(os.WriteFile(path, []byte(content), 0o600), os.Truncate(path, int64(max(size, len(content))))); err != nil {
		t.Fatal(err)
	}
	return Read(path, sample())
}

func TestLimits(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	sheet, _ := archive.Create("xl/worksheets/sheet1.xml")
	if _, err := sheet.Write(make([]byte, 2*expansionAllowance)); errors.Join(err, archive.Close()) != nil {
		t.Fatal(err)
	}
	longCell, wide := clean+strings.Repeat("x", maxCellBytes+1)+",1,1", "name"+strings.Repeat(",x", maxColumns)
	for complaint, c := range map[string]struct {
		content string
		size    int
	}{
		"larger than 512 MB":                  {clean, maxBytes + 1},
		"not a table that can be read":        {clean, maxBytes},
		"more than 16384 columns":             {content: wide},
		"longer than 1000 bytes":              {content: longCell},
		"row after row 3 is longer than 4 MB": {content: clean + `"` + strings.Repeat("Al,1,1\n", 1<<20)},
		"unpacks to too much":                 {content: bomb.String()},
	} {
		if _, err := readFile(t, c.content, c.size); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("got %v, want %q", err, complaint)
		}
	}
	if _, err := summary(clean, Options{MaxCells: 5}); err == nil || !strings.Contains(err.Error(), "more than 5 cells") {
		t.Errorf("six cells: %v", err)
	}
	for _, stored := range []string{longCell, wide} {
		if _, err := Parse("stored", []byte(stored), Options{}); err != nil {
			t.Errorf("a table that a session may hold: %v", err)
		}
	}
}

func TestALongTableKeepsEveryCell(t *testing.T) {
	const rows = 200*pageRows + 7
	for _, end := range []string{"\n", "\r"} {
		text := []byte("name,size_cm" + end)
		for row := range rows {
			text = fmt.Appendf(text, "person %d,%s", row, end)
		}
		table, err := readFile(t, string(text), 0)
		if err != nil || table.Rows() != rows || len(text) < headerWithinBytes {
			t.Fatal(err)
		}
		for row := range rows {
			if name := table.Columns[0].Cell(row); name != fmt.Sprint("person ", row) || table.Columns[1].Cell(row) != "" || table.Line(row) != row+2 {
				t.Fatalf("row %d is %q, on line %d", row, name, table.Line(row))
			}
		}
	}
}

func TestCellsOfEverySize(t *testing.T) {
	for _, longest := range []int{0, 3, 1000} {
		var column cells
		text := func(row int) string { return strings.Repeat(string(rune('a'+row%26)), row%(longest+1)) }
		for row := range 2*pageRows + 1 {
			column.add(text(row))
		}
		for row := range 2*pageRows + 1 {
			if column.Cell(row) != text(row) {
				t.Fatalf("row %d is %q", row, column.Cell(row))
			}
		}
	}
}

// padded adds to a workbook's first sheet so many times a megabyte of rubbish that is never read.
func padded(t *testing.T, whole, rubbish string, megabytes int) []byte {
	from, err := zip.NewReader(strings.NewReader(whole), int64(len(whole)))
	if err != nil {
		t.Fatal(err)
	}
	var packed bytes.Buffer
	to, megabyte := zip.NewWriter(&packed), bytes.Repeat([]byte(rubbish), 1<<20/len(rubbish))
	to.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) { return flate.NewWriter(out, flate.BestSpeed) })
	for _, part := range from.File {
		in, _ := part.Open()
		out, _ := to.Create(part.Name)
		_, _ = io.Copy(out, in)
		for i := 0; i < megabytes && part.Name == "xl/worksheets/sheet1.xml"; i++ {
			_, _ = out.Write(megabyte)
		}
	}
	// This keeps the expansion within its limit.
	ballast, _ := to.CreateHeader(&zip.FileHeader{Name: "ballast"})
	if _, err := ballast.Write(make([]byte, 2<<20)); errors.Join(err, to.Close()) != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func TestAHugeSheetIsReadFromTheDiskAndLeavesNothingThere(t *testing.T) {
	path, temporary := filepath.Join(t.TempDir(), "huge.xlsx"), filepath.Join(t.TempDir(), "not yet")
	if err := os.WriteFile(path, padded(t, workbook(t, people()), "<row", maxHeldBytes>>20), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", temporary)
	t.Setenv("TMP", temporary)
	if _, err := Read(path, sample()); err == nil || !strings.Contains(err.Error(), "set TMPDIR") {
		t.Errorf("with no temporary folder: %v", err)
	}
	if err := os.Mkdir(temporary, 0o700); err != nil {
		t.Fatal(err)
	}
	table, err := Read(path, sample())
	if left, _ := os.ReadDir(temporary); err != nil || len(left) > 0 || table.Rows() != 2 || table.Columns[0].Cell(1) != "Bo" {
		t.Errorf("%v, leaving %v", err, left)
	}
	if err := CheckWorkbook("one row", padded(t, workbook(t, people()), "<c/>", maxPartBytes>>20+1)); err == nil || !strings.Contains(err.Error(), "unpacks to too much") {
		t.Errorf("an endless row: %v", err)
	}
}

func TestADamagedWorkbookIsNeverMisread(t *testing.T) {
	whole := workbook(t, people())
	for at := len(zipMark); at < len(whole); at += 7 {
		damaged := []byte(whole)
		if damaged[at] ^= 1 << (at % 8); CheckWorkbook("people", damaged) != nil {
			continue
		}
		if got, err := summary(string(damaged), sample()); err == nil && got != want {
			t.Errorf("with a flipped bit in byte %d: %q", at, got)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{clean, "name;size_cm;seen\n\"a\";1,5;y\r\n", workbook(f, people())} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		if _, err := summary(content, sample()); err != nil && !strings.Contains(err.Error(), "people") && !strings.HasPrefix(err.Error(), "no column") {
			t.Errorf("the complaint does not name the file: %v", err)
		}
	})
}
