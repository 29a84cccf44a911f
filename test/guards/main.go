// Guards switches off each security guard in turn, and requires a test to fail. It changes no file: the compiler
// reads the mutated source through an overlay. Run it from the module's root, with words of the guards' names or none.
package main

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

//go:embed mutations.txt
var mutationsText string

type mutation struct {
	guard, file, old, replacement string
	suite                         suite
}

// suite is a package's folder, and a pattern for -run.
type suite struct{ dir, tests string }

var paragraph = regexp.MustCompile(`^(.+)\n(.+)\n- (.+)\n\+ (.+)\n\? (\S+) (\S+)$`)

func mutations() (list []mutation, err error) {
	for _, text := range strings.Split(strings.TrimSpace(mutationsText), "\n\n")[1:] {
		m := paragraph.FindStringSubmatch(text)
		if m == nil {
			return nil, fmt.Errorf("mutations.txt: malformed paragraph:\n%s", text)
		}
		list = append(list, mutation{m[1], m[2], m[3], m[4], suite{m[5], m[6]}})
	}
	return list, nil
}

// apply gives the mutated source.
func (m mutation) apply(root string) ([]byte, error) {
	source, err := os.ReadFile(filepath.Join(root, m.file))
	if err != nil {
		return nil, err
	}
	if n := bytes.Count(source, []byte(m.old)); n != 1 {
		return nil, fmt.Errorf("%q occurs %d times in %s; update test/guards/mutations.txt", m.old, n, m.file)
	}
	return bytes.Replace(source, []byte(m.old), []byte(m.replacement), 1), nil
}

func main() {
	if err := run(strings.Join(os.Args[1:], " ")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(words string) error {
	list, err := mutations()
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "portico-guards-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	t, tried, unproven := &trial{scratch: scratch, passes: map[suite]bool{}}, 0, 0
	for _, m := range list {
		if !strings.Contains(m.guard, words) {
			continue
		}
		tried++
		if test, err := t.prove(m); err != nil {
			unproven++
			fmt.Printf("FAIL  %s: %v\n", m.guard, err)
		} else {
			fmt.Printf("ok    %s: %s fails without it\n", m.guard, test)
		}
	}
	if unproven > 0 || tried == 0 {
		return fmt.Errorf("%d of %d guards are proven", tried-unproven, tried)
	}
	return nil
}

type trial struct {
	scratch string
	// passes has the suites that are known to pass with every guard in place.
	passes map[suite]bool
}

var failedTest = regexp.MustCompile(`--- FAIL: (\S+)`)

// prove names a test that fails under the mutation, and passes without it.
func (t *trial) prove(m mutation) (string, error) {
	if !t.passes[m.suite] {
		if output, err := t.test(m.suite, "intact-"+filepath.Base(m.suite.dir)); err != nil {
			return "", fmt.Errorf("the tests fail with the guard in place: %w\n%s", err, output)
		}
		t.passes[m.suite] = true
	}
	overlay, err := t.overlay(m)
	if err != nil {
		return "", err
	}
	output, err := t.test(m.suite, "mutant", "-overlay", overlay)
	if failed := failedTest.FindSubmatch(output); failed != nil {
		return string(failed[1]), nil
	}
	if err == nil {
		return "", errors.New("no test fails without it")
	}
	return "", fmt.Errorf("%w\n%s", err, output)
}

func (t *trial) overlay(m mutation) (path string, err error) {
	source, err := m.apply(".")
	if err != nil {
		return "", err
	}
	mutant, path := filepath.Join(t.scratch, "mutant.go"), filepath.Join(t.scratch, "overlay.json")
	overlay, err := json.Marshal(map[string]any{"Replace": map[string]string{m.file: mutant}})
	return path, errors.Join(err, os.WriteFile(mutant, source, 0o600), os.WriteFile(path, overlay, 0o600))
}

// test keeps the binary under a name, so that an unchanged one is not linked again.
func (t *trial) test(s suite, name string, flags ...string) ([]byte, error) {
	binary := filepath.Join(t.scratch, name)
	build := append([]string{"test", "-c", "-vet=off", "-ldflags=-s", "-o", binary}, flags...)
	if output, err := exec.Command("go", append(build, "./"+s.dir)...).CombinedOutput(); err != nil {
		return output, fmt.Errorf("it does not compile: %w", err)
	}
	tests := exec.Command(binary, "-test.run", s.tests, "-test.timeout", "5m")
	tests.Dir = s.dir
	return tests.CombinedOutput()
}
