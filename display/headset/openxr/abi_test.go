//go:build cgo && linux && (amd64 || arm64)

package openxr

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// Stand-ins for the two window systems' types let one compiler see both bindings.
const preamble = `
#include <assert.h>
#include <stddef.h>
#include <X11/Xlib.h>
#include <GL/glx.h>
typedef void *HDC, *HGLRC, IUnknown;
typedef long long LARGE_INTEGER;
#define XR_USE_GRAPHICS_API_OPENGL
#define XR_USE_PLATFORM_XLIB
#define XR_USE_PLATFORM_WIN32
#include <openxr/openxr.h>
#include <openxr/openxr_platform.h>
`

func TestDeclarationsMatchTheKhronosHeaders(t *testing.T) {
	if _, err := os.Stat("/usr/include/openxr/openxr.h"); err != nil {
		t.Skip("needs libopenxr-dev")
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "abi.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	declared, err := new(types.Config).Check("openxr", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	sizes, wordStart := types.SizesFor("gc", "amd64"), regexp.MustCompile(`([a-z0-9])([A-Z])`)
	var source strings.Builder
	require := func(format string, args ...any) { fmt.Fprintf(&source, "assert("+format+");\n", args...) }
	for _, name := range declared.Scope().Names() {
		object := declared.Scope().Lookup(name)
		if constant, ok := object.(*types.Const); ok {
			require("XR_%s == %s", strings.ToUpper(wordStart.ReplaceAllString(name, "${1}_$2")), constant.Val())
		}
		structure, ok := object.Type().Underlying().(*types.Struct)
		if !ok || name == "header" {
			continue
		}
		name = "Xr" + strings.ToUpper(name[:1]) + name[1:]
		require("sizeof(%s) == %d", name, sizes.Sizeof(structure))
		var members []*types.Var
		for member := range structure.Fields() {
			members = append(members, member)
		}
		for i, offset := range sizes.Offsetsof(members) {
			if member := members[i]; !member.Embedded() {
				require("offsetof(%s, %s) == %d", name, member.Name(), offset)
				require("sizeof(((%s *)0)->%s) == %d", name, member.Name(), sizes.Sizeof(member.Type()))
			}
		}
	}
	if count := strings.Count(source.String(), "\n"); count < 300 {
		t.Fatalf("only %d things are checked", count)
	}
	check := exec.Command("sh", "-c", "gcc -o check -x c - && ./check")
	check.Dir, check.Stdin = t.TempDir(), strings.NewReader(preamble+"int main(void) {\n"+source.String()+"}\n")
	if messages, err := check.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, messages)
	}
}
