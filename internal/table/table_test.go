package table

import (
	"errors"
	"fmt"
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
		workbook(t, people())[:300]:       "cannot be opened",
		workbook(t, append(people(), []any{"Al", "?"})): `row 7, column "Size (cm)"`,
	} {
		if _, err := summary(content, sample()); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("%.40q: got %v, want %q", content, err, complaint)
		}
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.csv")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, MaxBytes+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(path, sample()); err == nil || !strings.Contains(err.Error(), "larger than 512 MB") {
		t.Error(err)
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
