package lstm

import (
	"bufio"
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/nlpodyssey/safetensors"

	"handeye/model/lstm/kernel/shape"
)

// Archive is the content of a safetensors file of float32 tensors.
type Archive struct {
	Metadata map[string]string
	tensors  map[string]safetensors.TensorView
}

// NewArchive returns an empty one.
func NewArchive() *Archive {
	return &Archive{map[string]string{}, map[string]safetensors.TensorView{}}
}

// A file's checksum is the SHA-256 of all its bytes, with the sum's own digits as zeros. Its key and its label each
// show that there is one, so damage to either cannot make the file pass for one that never had it.
const (
	checksumKey   = "handeye_checksum"
	checksumLabel = "handeye-sha256:"
	digits        = 2 * sha256.Size
)

// Sealed reports whether a file has a checksum that holds, and so is as handeye wrote it.
func Sealed(file io.Reader) bool {
	// The metadata comes first, and a test part may be too large to hold.
	start, err := io.ReadAll(io.LimitReader(file, 1<<20))
	before, after, _ := bytes.Cut(start, []byte(checksumLabel))
	if err != nil || len(after) < digits {
		return false
	}
	hash := sha256.New()
	_, err = io.Copy(hash, io.MultiReader(bytes.NewReader(before), strings.NewReader(blankChecksum()), bytes.NewReader(after[digits:]), file))
	return err == nil && string(after[:digits]) == hex.EncodeToString(hash.Sum(nil))
}

func blankChecksum() string { return checksumLabel + strings.Repeat("0", digits) }

// ReadArchive reads a file's content. It need have no checksum, since other programs write such files too.
func ReadArchive(content []byte) (*Archive, error) {
	_, header, err := safetensors.ReadMetadata(content)
	if err != nil {
		return nil, fmt.Errorf("it is not a whole safetensors file (%w)", err)
	}
	_, keyed := header.Metadata()[checksumKey]
	if (keyed || bytes.Contains(content, []byte(checksumLabel))) && !Sealed(bytes.NewReader(content)) {
		return nil, errors.New("it is damaged or was edited, as its " + checksumKey + " shows")
	}
	file, err := safetensors.Deserialize(content)
	a := &Archive{header.Metadata(), map[string]safetensors.TensorView{}}
	for _, tensor := range file.Tensors() {
		a.tensors[tensor.Name] = tensor.TensorView
	}
	return a, err
}

// Write writes the file, with a checksum.
func (a *Archive) Write(out io.Writer) error {
	metadata := maps.Clone(a.Metadata)
	metadata[checksumKey] = blankChecksum()
	hash := sha256.New()
	if err := safetensors.SerializeToWriter(a.tensors, metadata, hash); err != nil {
		return err
	}
	metadata[checksumKey] = checksumLabel + hex.EncodeToString(hash.Sum(nil))
	buffered := bufio.NewWriterSize(out, 64<<10)
	return cmp.Or(safetensors.SerializeToWriter(a.tensors, metadata, buffered), buffered.Flush())
}

func dimensions(sizes []int) (converted []uint64) {
	for _, size := range sizes {
		converted = append(converted, uint64(size))
	}
	return converted
}

// Put adds a tensor, whose sizes must multiply to its length.
func (a *Archive) Put(name string, values []float32, sizes ...int) {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // floats have a fixed size
	a.PutBytes(name, data, sizes...)
}

// PutBytes is Put for floats that are little-endian bytes already. It does not copy them.
func (a *Archive) PutBytes(name string, data []byte, sizes ...int) {
	view, err := safetensors.NewTensorView(safetensors.F32, dimensions(sizes), data)
	if err != nil {
		panic(err)
	}
	a.tensors[name] = view
}

// Get returns a tensor that has the given sizes and is finite.
func (a *Archive) Get(name string, sizes ...int) ([]float32, error) {
	view, found := a.tensors[name]
	if !found || view.DType() != safetensors.F32 || !slices.Equal(view.Shape(), dimensions(sizes)) {
		return nil, fmt.Errorf("it has no float32 tensor %s of shape %v", name, sizes)
	}
	values := make([]float32, view.DataLen()/4)
	_, err := binary.Decode(view.Data(), binary.LittleEndian, values)
	if slices.ContainsFunc(values, func(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) }) {
		return nil, fmt.Errorf("its tensor %s is not finite", name)
	}
	return values, err
}

func (p part) sizes() []int {
	if p.column == shape.Bias {
		return []int{p.rows}
	}
	return []int{p.rows, p.columns}
}

// PyTorch adds two biases, where one would do.
const secondBias = "lstm.bias_hh_l0"

func tensorName(subnetwork int, part string) string {
	return fmt.Sprintf("subnetworks.%d.%s", subnetwork, part)
}

// Save adds the weights under the names, and in the layout, of a torch.nn.ModuleList called subnetworks.
func (b *Bank) Save(a *Archive) {
	for subnetwork, w := range b.Weights {
		for _, p := range b.parts() {
			var values []float32
			for i := range p.indexes {
				values = append(values, w[i])
			}
			a.Put(tensorName(subnetwork, p.name), values, p.sizes()...)
		}
		a.Put(tensorName(subnetwork, secondBias), make([]float32, shape.Gates), shape.Gates)
	}
}

// LoadBank reads what Save wrote, or what PyTorch has made of it since.
func LoadBank(a *Archive, sizes Sizes) (*Bank, error) {
	b := &Bank{Sizes: sizes}
	for subnetwork := range sizes.Subnetworks {
		w := newWeights()
		for _, p := range append(sizes.parts(), part{secondBias, 0, shape.Gates, shape.Bias, 1}) {
			values, err := a.Get(tensorName(subnetwork, p.name), p.sizes()...)
			if err != nil {
				return nil, err
			}
			for i := range p.indexes {
				w[i], values = w[i]+values[0], values[1:]
			}
		}
		b.Weights = append(b.Weights, w)
	}
	return b, nil
}

// Save adds all that training needs in order to go on.
func (t *Trainer) Save(a *Archive) error {
	for subnetwork := range t.learners {
		l := &t.learners[subnetwork]
		a.Put(tensorName(subnetwork, "state"), slices.Concat(l.weights, l.mean, l.square, l.best), 4, weightCount)
	}
	progress, err := json.Marshal(t.Progress())
	a.Metadata["progress"] = string(progress)
	return err
}

// Restore takes up a run that was saved with the same sizes, schedule and examples.
func (t *Trainer) Restore(a *Archive) error {
	var progress []Progress
	if err := json.Unmarshal([]byte(a.Metadata["progress"]), &progress); err != nil || len(progress) != len(t.learners) {
		return fmt.Errorf("it does not say how far each of %d subnetworks has come", len(t.learners))
	}
	for subnetwork := range t.learners {
		state, err := a.Get(tensorName(subnetwork, "state"), 4, weightCount)
		if err != nil {
			return err
		}
		l := &t.learners[subnetwork]
		l.Progress = progress[subnetwork]
		for i, w := range []Weights{l.weights, l.mean, l.square, l.best} {
			copy(w, state[i*weightCount:])
		}
	}
	return nil
}
