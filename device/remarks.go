package device

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A Remark is one verdict of LLVM's OpenMP optimiser. Its position is the debug location as the
// module has it.
type Remark struct {
	Position
	ID       string // such as "OMP112"
	Function string // mangled
	Message  string
}

// remarkIDs are the remarks on globalization (11x) and on a kernel's mode (12x, 13x).
var remarkIDs = []string{"OMP110", "OMP111", "OMP112", "OMP113", "OMP120", "OMP121", "OMP130", "OMP131", "OMP132", "OMP133"}

// A record is one document of LLVM's optimisation record.
type record struct {
	Name     string `yaml:"Name"`
	Function string `yaml:"Function"`
	DebugLoc struct {
		File   string `yaml:"File"`
		Line   int    `yaml:"Line"`
		Column int    `yaml:"Column"`
	} `yaml:"DebugLoc"`
	Args []yaml.Node `yaml:"Args"` // each a mapping whose first value is a piece of the message
}

// ParseRemarks returns the distinct remarks on globalization and execution mode in an
// optimisation record, in order.
func ParseRemarks(text string) ([]Remark, error) {
	var remarks []Remark
	seen := map[Remark]bool{}
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var r record
		if err := decoder.Decode(&r); errors.Is(err, io.EOF) {
			return remarks, nil
		} else if err != nil {
			return nil, fmt.Errorf("reading the optimiser's remarks: %w", err)
		}
		if !slices.Contains(remarkIDs, r.Name) {
			continue
		}
		remark := Remark{Position: Position(r.DebugLoc), ID: r.Name, Function: r.Function, Message: r.message()}
		if !seen[remark] {
			seen[remark] = true
			remarks = append(remarks, remark)
		}
	}
}

func (r *record) message() string {
	var b strings.Builder
	for _, arg := range r.Args {
		if len(arg.Content) > 1 {
			b.WriteString(arg.Content[1].Value)
		}
	}
	return strings.TrimSuffix(b.String(), " ["+r.Name+"]")
}
