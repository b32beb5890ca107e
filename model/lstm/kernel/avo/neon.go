//go:build ignore

package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Avo knows only x86. So the Arm kernels are written for 128-bit x86 vectors, and translated an instruction at a time.
// Each has an exact counterpart, so they give the same bits.

// The registers that the translation keeps for itself.
const (
	spareVector  = 31
	spareAddress = "R16"
)

// Go's assembler has no names for these, which take four floats.
var encodings = map[string]uint32{
	"VADDPS": 0x4e20d400, "VSUBPS": 0x4ea0d400, "VMULPS": 0x6e20dc00, "VDIVPS": 0x6e20fc00, "VMAXPS": 0x4e20f400, "VMINPS": 0x4ea0f400,
	"VSQRTPS": 0x6ea1f800, "VFMADD231PS by lane 0": 0x4f801000,
}

var (
	general = regexp.MustCompile(`\b(AX|CX|DX|BX|SI|DI|BP|R[89]|R1[0-5])\b`)
	indexed = regexp.MustCompile(`^(\d*)\((R\d+)\)\((R\d+)\*4\)$`)
)

type translation struct {
	strings.Builder
	// lone marks the vectors that should hold a float in every lane, and hold it in the first alone.
	lone [32]bool
}

func toNEON(x86 string) string {
	var t translation
	registers := strings.Fields("AX CX DX BX SI DI BP R8 R9 R10 R11 R12 R13 R14 R15")
	for line := range strings.Lines(x86) {
		if !strings.HasPrefix(line, "\t") {
			if !strings.HasPrefix(line, "// Requires") {
				t.WriteString(line)
			}
			continue
		}
		words := strings.Fields(strings.ReplaceAll(general.ReplaceAllStringFunc(line, func(name string) string {
			return fmt.Sprint("R", slices.Index(registers, name))
		}), ",", " "))
		t.translate(words[0], words[1:])
	}
	return t.String()
}

func (t *translation) emit(format string, values ...any) { fmt.Fprintf(t, "\t"+format+"\n", values...) }

func (t *translation) translate(op string, args []string) {
	switch op {
	case "MOVQ":
		t.emit("MOVD %s, %s", args[0], args[1])
	case "XORQ":
		t.emit("EOR %s, %s", args[0], args[1])
	case "ADDQ", "SUBQ":
		t.emit("%s %s, %s", op[:3], args[0], args[1])
	case "LEAQ":
		t.emit("MOVD $%s, %s", t.address(args[0]), args[1])
	case "DECQ":
		t.emit("SUBS $1, %s", args[0])
	case "CMPQ":
		t.emit("CMP %s, %s", args[1], args[0])
	case "JNZ":
		t.emit("BNE %s", args[0])
	case "JLT":
		t.emit("BLT %s", args[0])
	case "RET":
		t.emit("RET")
	case "VZEROUPPER", "PREFETCHT0":
	case "MOVSS", "VBROADCASTSS", "VMOVUPS":
		t.move(op, args[0], args[1])
	default:
		t.compute(op, args)
	}
}

// address works out an indexed address, which Arm cannot load a vector from.
func (t *translation) address(place string) string {
	parts := indexed.FindStringSubmatch(place)
	if parts == nil {
		return place
	}
	t.emit("ADD %s<<2, %s, %s", parts[3], parts[2], spareAddress)
	return parts[1] + "(" + spareAddress + ")"
}

func isVector(operand string) bool { return strings.HasPrefix(operand, "X") }

func number(vector string) uint32 {
	n, err := strconv.Atoi(vector[1:])
	if err != nil || n >= spareVector {
		panic(vector + " is not a vector that the kernels may use")
	}
	return uint32(n)
}

// read returns the register that holds an operand in all its lanes.
func (t *translation) read(operand string) uint32 {
	if !isVector(operand) {
		t.emit("FMOVQ %s, F%d", t.address(operand), spareVector)
		return spareVector
	}
	if t.lone[number(operand)] {
		panic(operand + " was not broadcast")
	}
	return number(operand)
}

func (t *translation) written(operand string) uint32 {
	t.lone[number(operand)] = false
	return number(operand)
}

func (t *translation) move(op, from, to string) {
	switch {
	case op == "VMOVUPS" && !isVector(to):
		t.emit("FMOVQ F%d, %s", t.read(from), t.address(to))
	case op == "VMOVUPS" && isVector(from):
		t.emit("VMOV V%d.B16, V%d.B16", t.read(from), t.written(to))
	case strings.HasSuffix(from, "(SB)"):
		t.emit("MOVD $%s, %s", from, spareAddress)
		t.emit("VLD1R (%s), [V%d.S4]", spareAddress, t.written(to))
	case op == "VMOVUPS":
		t.emit("FMOVQ %s, F%d", t.address(from), t.written(to))
	case isVector(from):
		t.emit("VDUP V%d.S[0], V%d.S4", number(from), t.written(to))
	default:
		t.emit("FMOVS %s, F%d", from, number(to))
		t.lone[number(to)] = true
	}
}

func (t *translation) compute(op string, args []string) {
	last := args[len(args)-1]
	switch {
	case op == "VXORPS":
		t.emit("VEOR V%d.B16, V%d.B16, V%d.B16", number(args[0]), number(args[1]), t.written(last))
	case op == "VPSLLD":
		t.emit("VSHL %s, V%d.S4, V%d.S4", args[0], t.read(args[1]), t.written(last))
	case op == "VSQRTPS":
		t.word(op, args, 0, t.read(args[0]), t.written(last))
	case op == "VFMADD231PS" && t.lone[number(args[1])]:
		t.word(op+" by lane 0", args, number(args[1]), t.read(args[0]), t.read(last))
	case op == "VFMADD213PS":
		t.emit("VMOV V%d.B16, V%d.B16", t.read(args[0]), spareVector)
		t.emit("VFMLA V%d.S4, V%d.S4, V%d.S4", t.read(args[1]), t.read(last), spareVector)
		t.emit("VMOV V%d.B16, V%d.B16", spareVector, t.written(last))
	case encodings[op] != 0:
		t.word(op, args, t.read(args[0]), t.read(args[1]), t.written(last))
	default:
		name, known := map[string]string{"VFMADD231PS": "VFMLA", "VFNMADD231PS": "VFMLS"}[op]
		if !known {
			panic(op + " has no translation")
		}
		t.emit("%s V%d.S4, V%d.S4, V%d.S4", name, t.read(args[0]), t.read(args[1]), t.written(last))
	}
}

func (t *translation) word(op string, args []string, m, n, d uint32) {
	t.emit("WORD $%#x // %s %s", encodings[op]|m<<16|n<<5|d, op, strings.Join(args, ", "))
}
