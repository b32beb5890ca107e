// Package observers holds the parameters fitted to the four people in Table 1 of Ma-Wyatt and Navarro, "Using
// sequential structure to improve visuomotor control".
package observers

import (
	"fmt"
	"strings"
)

// Observer is one person's belief-model parameters.
type Observer struct {
	Name                                string
	Phi                                 float64
	LambdaSequential, LambdaIndependent float64
}

// All returns the four, in the paper's order.
func All() []Observer {
	return []Observer{
		{"MO", 0.878, 0.286, 0.333},
		{"AM", 0.593, 0.030, 0.001},
		{"MP", 0.136, 0.153, 0.001},
		{"BS", 0.140, 0.148, 0.588},
	}
}

// Named finds an observer, in either letter case. No name means the first.
func Named(name string) (Observer, error) {
	var names []string
	for _, observer := range All() {
		if name == "" || strings.EqualFold(name, observer.Name) {
			return observer, nil
		}
		names = append(names, observer.Name)
	}
	return Observer{}, fmt.Errorf("there is no observer %q: use one of %s", name, strings.Join(names, ", "))
}
