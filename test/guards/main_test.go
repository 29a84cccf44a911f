package main

import "testing"

// Running the mutations takes minutes, so this checks only that none has gone stale.
func TestEveryMutationApplies(t *testing.T) {
	list, err := mutations()
	if err != nil || len(list) == 0 {
		t.Fatalf("%d mutations: %v", len(list), err)
	}
	for _, m := range list {
		if _, err := m.apply("../.."); err != nil {
			t.Errorf("%s: %v", m.guard, err)
		}
	}
}
