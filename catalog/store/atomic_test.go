package store

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"portico/config"
	"portico/internal/pgtest"
)

const childStore = "PORTICO_TEST_CHILD_STORE"

// applyAsChild prints a line when all that is left is to commit.
func applyAsChild(location, dir string) {
	ctx, checks := context.Background(), 0
	s, err := Open(ctx, location, Options{Keys: testKey, Check: func(project *config.Project) error {
		err := check(project)
		if checks++; checks == 2 {
			fmt.Println("checked")
		}
		return err
	}})
	if err != nil {
		log.Fatal(err)
	}
	source, err := OpenFolder(ctx, dir)
	if err == nil {
		_, err = s.Apply(ctx, source, ApplyOptions{Seen: math.MaxInt64})
	}
	if err != nil {
		log.Fatal(err)
	}
	s.Close()
}

// manyMappings makes a long commit of a small project.
func manyMappings(prefix string) files {
	project := files{"portico.yaml": "workspace: large\nconnections: [{name: c, type: postgres, url: host=" + prefix + "}]\n" +
		"datasets: [{name: d0, columns: [{name: a, type: text}]}]\n"}
	for i := range 400 {
		project["more.portico.yaml"] += fmt.Sprintf("---\ndeployments: [{name: p%d, default: %v}]\n"+
			"mappings: [{deployment: p%[1]d, dataset: d0, connection: c, physical_table: %[3]s0}]\n", i, i == 0, prefix)
	}
	return project
}

func TestAKilledApplyLeavesTheOldVersionOrTheNew(t *testing.T) {
	onBothStores(t, func(f fixture) {
		dirs := map[string]string{"a": f.folder(manyMappings("a")), "b": f.folder(manyMappings("b"))}
		f.applies(dirs["a"], anything)
		current, version := "a", 1
		// attempt kills an apply some time after its checks, and reports whether it had committed.
		attempt := func(delay time.Duration) bool {
			next := map[string]string{"a": "b", "b": "a"}[current]
			child := exec.Command(os.Args[0], dirs[next])
			child.Env, child.Stderr = append(os.Environ(), childStore+"="+f.location), os.Stderr
			output, err := child.StdoutPipe()
			f.must(errors.Join(err, child.Start()))
			_, err = bufio.NewReader(output).ReadString('\n')
			time.Sleep(delay)
			_, _ = child.Process.Kill(), child.Wait()
			f.must(errors.Join(err, f.writing(f.Context(), func(session) error { return nil }))) // a commit under way has then landed

			w := f.workspace("large")
			found := strings.TrimPrefix(w.Connections[0].Settings.URL, "host=")
			for _, d := range w.Deployments {
				f.same(d.Mappings[w.Datasets[0]].Table.Name, found+"0")
			}
			if found == next {
				current, version = next, version+1
			}
			f.same(f.heads(), fmt.Sprint("large@", version))
			return found == next
		}
		// The delay grows after a kill that came too early and shrinks after one that came too late, so kills gather round the commit.
		outcomes, delay := map[bool]int{}, time.Duration(0)
		for tries := 0; tries < 25 || outcomes[true] < 3; tries++ {
			committed := attempt(delay)
			if outcomes[committed]++; committed {
				delay /= 2
			} else {
				delay += delay/3 + 300*time.Microsecond
			}
		}
		if f.Logf("%d kills left the old version, and %d the new", outcomes[false], outcomes[true]); outcomes[false] == 0 {
			f.Error("no kill came before the commit")
		}
	})
}

func TestConcurrentEditsAreAllKept(t *testing.T) {
	onBothStores(t, func(f fixture) {
		f.planted()
		const editors = 12
		var running sync.WaitGroup
		for i := range editors {
			g := f.withKeys(testKey)
			running.Go(func() {
				if _, err := g.edit(SetUser(UserChange{Name: "oak", Attributes: config.Attributes{fmt.Sprint(i): "x"}})); err != nil {
					f.Error(err)
				}
			})
		}
		running.Wait()
		f.same(len(f.workspace("garden").View("oak").User.Attributes), editors)
		f.same(f.heads(), fmt.Sprint("garden@", editors+1))
	})
}

func TestConcurrentAppliesLoseNothing(t *testing.T) {
	onBothStores(t, func(f fixture) {
		f.planted()
		for round := range 4 {
			var running sync.WaitGroup
			var racers []func() error
			role := func(i int) string { return fmt.Sprintf("r%d_%d", round, i) }
			for i := range 3 {
				dir := f.TempDir()
				_, err := f.Export(f.Context(), "garden", Newest, dir)
				f.must(err)
				f.write(dir, files{role(i) + ".portico.yaml": "users: [{name: " + role(i) + ", password: x}]\n"})
				racers = append(racers, func() error { _, err := f.apply(dir, ApplyOptions{}); return err })
			}
			racers = append(racers, func() error { _, err := f.edit(AddUser(UserChange{Name: role(3), Password: "x"})); return err })
			results := make([]error, len(racers))
			for i, race := range racers {
				running.Go(func() { results[i] = race() })
			}
			running.Wait()
			w := f.workspace("garden")
			for i, err := range results {
				if _, refused := errors.AsType[*UnseenEdits](err); err != nil && !refused || refused != (w.View(role(i)) == nil) {
					f.Errorf("%s: got %v, and the user is %v", role(i), err, w.View(role(i)))
				}
			}
		}
	})
}

func TestAnApplyYieldsToALaterOneFromTheSameFolder(t *testing.T) {
	onBothStores(t, func(f fixture) {
		dir, slow := f.planted(), f.withKeys(testKey)
		overtake := sync.OnceFunc(func() {
			f.replace(dir, "portico.yaml", "pool_size: 3", "pool_size: 4")
			f.applies(dir, "2 [changed connection soil]")
		})
		slow.check = func(project *config.Project) error { overtake(); return check(project) }
		_, err := slow.apply(dir, ApplyOptions{})
		f.fails(err, "changed connection soil, in version 2")
	})
}

func TestManyCanCreateAStoreAtOnce(t *testing.T) {
	for _, location := range []string{t.TempDir(), pgtest.Database(t)} {
		var running sync.WaitGroup
		for range 6 {
			running.Go(func() {
				if s, err := Open(t.Context(), location, Options{Create: true}); err != nil {
					t.Error(err)
				} else {
					s.Close()
				}
			})
		}
		running.Wait()
	}
}
