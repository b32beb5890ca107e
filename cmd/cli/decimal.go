package cli

import (
	"fmt"
	"reflect"

	"github.com/alecthomas/kong"
)

// decimal reads whole numbers in base 10. The parser's own way takes --seed 010 for 8.
func decimal(ctx *kong.DecodeContext, target reflect.Value) error {
	var text string
	if err := ctx.Scan.PopValueInto("number", &text); err != nil {
		return err
	}
	if _, err := fmt.Sscanf(text+"\n", "%d\n", target.Addr().Interface()); err != nil {
		return fmt.Errorf("%q is not a whole number in range", text)
	}
	return nil
}
