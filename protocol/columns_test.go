package protocol

import (
	"fmt"
	"testing"
)

func TestAColumnIsRenamedOrRoundedOnlyIfItsTagAsks(t *testing.T) {
	trial := struct {
		Share   float64 `column:"share"`
		Whole   float64 `column:"whole" decimals:"0"`
		Code    byte
		Weights []float32 `column:"weight" decimals:"2"`
	}{0.567, Unknown[float64](), 7, []float32{0.5, 1}}
	const want = "[{share -1 } {whole 0 } {Code 0 } {weight_1 2 } {weight_2 2 }] [0.567 <nil> 7 0.5 1]"
	if got := fmt.Sprint(Columns(trial), Cells(&trial)); got != want {
		t.Errorf("got %s", got)
	}
}
