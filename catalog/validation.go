package catalog

import (
	"sync"
	"time"
)

// Placement is where a deployment finds a dataset's rows.
type Placement struct {
	Deployment *Deployment
	Dataset    *Dataset
	Mapping    *Mapping
}

// IsFallback reports whether the deployment has no mapping of its own for the dataset.
func (p Placement) IsFallback() bool { return p.Mapping == p.Dataset.Fallback }

// Placements lists every mapping and every fallback in use, by deployment and then dataset, in the project's order.
func (w *Workspace) Placements() (all []Placement) {
	for _, deployment := range w.Deployments {
		for _, dataset := range w.Datasets {
			if mapping := deployment.Mappings[dataset]; mapping != nil {
				all = append(all, Placement{deployment, dataset, mapping})
			} else if dataset.Fallback != nil {
				all = append(all, Placement{deployment, dataset, dataset.Fallback})
			}
		}
	}
	return all
}

// Validation compares a dataset with its table. It holds no secret, no list in it is nil, and it never changes once reported.
type Validation struct {
	Deployment    string `json:"deployment"`
	Dataset       string `json:"dataset"`
	Connection    string `json:"connection"`
	PhysicalTable string `json:"physical_table"`
	Fallback      bool   `json:"fallback"`

	CompatibilityPct int            `json:"compatibility_pct"`
	Status           Status         `json:"status"`
	MissingColumns   []string       `json:"missing_columns"`
	ExtraColumns     []string       `json:"extra_columns"`
	TypeMismatches   []TypeMismatch `json:"type_mismatches"`
	LastValidatedAt  time.Time      `json:"last_validated_at"`
	// Problem says why no column was found, and Detail gives its cause.
	Problem Problem   `json:"problem,omitempty"`
	Detail  string    `json:"detail,omitempty"`
	Keys    []KeyTest `json:"primary_keys"`
}

// Status grades a table by the share of the dataset's columns that it has.
type Status string

// The grades: all of the columns, 80% or more, and fewer.
const (
	Green  Status = "green"
	Orange Status = "orange"
	Red    Status = "red"
)

// Problem is a reason why a table's columns could not be compared.
type Problem string

// The problems. An Unreadable table exists in a warehouse that answers.
const (
	MissingTable Problem = "missing_table"
	Unreachable  Problem = "unreachable"
	Unreadable   Problem = "unreadable"
)

// TypeMismatch is a column whose values are converted as they are read, which may change them or fail.
type TypeMismatch struct {
	Column   string `json:"column"`
	Declared string `json:"declared"`
	Actual   string `json:"actual"`
}

func (m TypeMismatch) String() string { return m.Column + " is " + m.Actual + ", not " + m.Declared }

// KeyTest says whether a node's primary key tells the table's rows apart.
type KeyTest struct {
	Node   string    `json:"node"`
	Status KeyStatus `json:"status"`
	// Duplicates counts the values that several rows share, and Nulls the rows whose key has a NULL in it.
	Duplicates int64 `json:"duplicates"`
	Nulls      int64 `json:"nulls"`
	// Detail says why the key is untested.
	Detail string `json:"detail,omitempty"`
}

// KeyStatus is the outcome of a KeyTest.
type KeyStatus string

// The outcomes. The warehouse itself guarantees an enforced key, and a unique one has passed a scan.
const (
	KeyEnforced KeyStatus = "enforced"
	KeyUnique   KeyStatus = "unique"
	KeyBroken   KeyStatus = "broken"
	KeyUntested KeyStatus = "untested"
)

// BrokenKeys are those with duplicates or NULLs.
func (v *Validation) BrokenKeys() []KeyTest {
	return filter(v.Keys, func(k KeyTest) bool { return k.Status == KeyBroken })
}

// Validations has the latest result for each placement of one workspace. It is safe for concurrent use.
type Validations struct{ latest sync.Map }

// Set replaces a placement's result.
func (all *Validations) Set(p Placement, v *Validation) { all.latest.Store(p, v) }

// Get is nil for a placement that has not been validated yet.
func (all *Validations) Get(p Placement) *Validation {
	found, _ := all.latest.Load(p)
	v, _ := found.(*Validation)
	return v
}
