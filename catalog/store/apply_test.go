package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"portico/config"
)

func TestAStoredWorkspaceMeansWhatItsFilesDo(t *testing.T) {
	onBothStores(t, func(f fixture) {
		dir := f.planted()
		read, err := config.Load(dir)
		f.must(err)
		w := f.workspace("garden")
		for _, c := range read.Connections {
			for _, stored := range w.Connections {
				if c.Type == config.Postgres {
					c.Dir = ""
				}
				if stored.Name == c.Name.Text && !stored.Settings.Equal(c) {
					f.Errorf("got %+v, want %+v", stored.Settings, c)
				}
			}
		}
		plants := w.Dataset("plants")
		f.same(len(w.Connections), 3)
		f.same(plants.Description, read.Datasets[0].Description)
		f.same([]string{plants.Gates[0].Mask.Text, plants.Gates[1].Mask.Text}, "[md5(bed || 'canary-salt') upper(bed)]")
		f.same(fmt.Sprintf("%#v", w.View("ivy").User.Attributes), fmt.Sprintf("%#v", map[string]any(read.Users[0].Attributes)))
		f.same([]any{w.Default.Name, plants.Columns[0].NotNull, len(w.Nodes)}, "[summer true 1]")
		f.applies(dir, "1 []")
	})
}

func TestExportThenApplyIsNoChange(t *testing.T) {
	onBothStores(t, func(f fixture) {
		dir := f.planted()
		f.replace(dir, "portico.yaml", "sql/seed.sql", filepath.Join(f.folder(files{"outside.sql": "SELECT 1"}), "outside.sql"))
		f.applies(dir, anything)
		f.expect(anything)(f.edit(AddUser(UserChange{Name: "${elm}", Password: "canary-elm", Attributes: config.Attributes{"a": "${B}"}})))
		out := f.TempDir()
		_, err := f.withKeys("").Export(f.Context(), "garden", Newest, out)
		f.must(err)
		f.same(f.applies(out, "3 []").Unset, "[IVY PORTICO_OAK_PASSWORD PORTICO_x24x7BELMx7D_PASSWORD PORTICO_x4FLDx2Dx53HED_URL SALT SOIL_URL]")
		f.write(out, files{".env": garden[".env"] + "PORTICO_OAK_PASSWORD=canary-oak\n"})
		f.applies(out, "3 []")

		_, err = f.Export(f.Context(), "garden", Newest, dir)
		f.fails(err, "holds no project")
		f.replace(out, "users.portico.yaml", "name: oak", "name: ash")
		f.must(os.Remove(filepath.Join(out, ".env")))
		_, err = f.apply(out, ApplyOptions{})
		f.fails(err, "user ash: environment variable PORTICO_OAK_PASSWORD is not set")
	})
}

func TestDiff(t *testing.T) {
	onBothStores(t, func(f fixture) {
		dir := f.planted()
		f.replace(dir, "portico.yaml", "type: integer", "type: bigint")
		f.replace(dir, "portico.yaml", "canary-typed", "canary-retyped")
		f.replace(dir, ".env", "canary-ivy", "canary-new")
		f.replace(dir, "sql/seed.sql", "AS_TYPED", canary)
		f.replace(dir, "people/access.portico.yaml", "  - {name: oak, password: canary-oak}\n", "")
		const want = "2 [changed connection Old-Shed changed dataset plants changed script sql/seed.sql changed user ivy removed user oak]"
		var lines []string
		for _, c := range f.expect(want)(f.apply(dir, ApplyOptions{DryRun: true})).Changes {
			for _, line := range c.Diff() {
				if line[0] != ' ' {
					lines = append(lines, line)
				}
			}
		}
		f.same(strings.Join(lines, "\n"), `~ ${PORTICO_x4FLDx2Dx53HED_URL} has a new value
-      - {name: id, type: integer, nullable: false}
+      - {name: id, type: bigint, nullable: false}
~ the password is new
-  - name: oak
-    password: "${PORTICO_OAK_PASSWORD}"`)
		f.same(f.heads(), "garden@1")
		f.applies(dir, want)
	})
}

func TestAMistakeChangesNothing(t *testing.T) {
	onBothStores(t, func(f fixture) {
		dir := f.planted()
		f.replace(dir, "portico.yaml", "connection: soil", "connection: sail")
		_, err := f.apply(dir, ApplyOptions{})
		f.fails(err, `portico.yaml:12:55: unknown connection "sail"`)
		f.Setenv(KeyVariable, testKey)
		f.replace(dir, "portico.yaml", "connection: sail", `connection: "${ENCRYPTION_KEY}"`)
		_, err = f.apply(dir, ApplyOptions{})
		f.fails(err, "ENCRYPTION_KEY is not set")
		for text, e := range map[string]Edit{
			`mapping winter/plant: unknown dataset "plant"; did you mean`: SetMapping(Mapping{Deployment: "winter", Dataset: "plant", Connection: "soil", PhysicalTable: "t"}),
			"has 3 connections":                                     SetMapping(Mapping{Deployment: "winter", Dataset: "plants", PhysicalTable: "t"}),
			"there is no mapping winter/plants":                     DeleteMapping("winter", "plants"),
			`there is no deployment wintre; did you mean "winter"?`: SetDefaultDeployment("wintre"),
			"user ivy already exists":                               AddUser(UserChange{Name: "ivy", Password: canary}),
			`unknown role "king"`:                                   AddUser(UserChange{Name: "elm", Password: canary, Roles: []string{"king"}}),
			"is not a whole one":                                    AddUser(UserChange{Name: "elm", Password: "SCRAM-SHA-256$canary"}),
			"there is no user elm":                                  SetUser(UserChange{Name: "elm"}),
			`no attribute "bed"`:                                    SetUser(UserChange{Name: "ivy", Unset: []string{"bed"}}),
		} {
			_, err := f.edit(e)
			f.fails(err, text)
		}
		for name, text := range map[string]string{"garden": "already exists", "a__b": "cannot hold", "a_": "underscore", "": "empty"} {
			_, err := f.CreateWorkspace(f.Context(), name, Note{})
			f.fails(err, text)
		}
		f.same(f.heads(), "garden@1")
	})
}

func TestEditsHistoryAndRollback(t *testing.T) {
	onBothStores(t, func(f fixture) {
		dir := f.planted()
		f.expect("2 [added mapping winter/plants]")(f.edit(SetMapping(winterPlants)))
		f.expect("2 []")(f.edit(SetMapping(winterPlants)))
		f.expect("3 [changed deployment summer changed deployment winter]")(f.edit(SetDefaultDeployment("winter")))
		f.expect("3 []")(f.edit(SetUser(UserChange{Name: "ivy", Password: "canary-ivy"})))
		f.expect("4 [changed user ivy]")(f.edit(SetUser(UserChange{Name: "ivy", Roles: []string{}, Unset: []string{"none", "nothing"}})))
		f.expect("5 [removed user oak]")(f.edit(DeleteUser("oak")))
		f.expect("6 [removed mapping summer/plants]")(f.edit(DeleteMapping("summer", "plants")))
		w := f.workspace("garden")
		f.same(w.Default.Mappings[w.Dataset("plants")].Table.Name, "indoor")
		users, err := f.Users(f.Context(), "garden")
		f.must(err)
		f.same(users, "[{ivy [] map[beds:[north 007 <nil>]]}]")

		f.expect("7 [added mapping summer/plants]")(f.Rollback(f.Context(), "garden", Newest, Note{}))
		f.expect(anything)(f.Rollback(f.Context(), "garden", 1, Note{Author: "me"}))
		f.applies(dir, "8 []")
		_, err = f.Rollback(f.Context(), "garden", 9, Note{})
		f.fails(err, "has no version 9")
		history, err := f.withKeys("").History(f.Context(), "garden", 2)
		f.must(err)
		f.same([]any{len(history), history[0].Number, history[0].Note, history[1].Changes}, "[2 8 {me roll back to version 1 } [added mapping summer/plants]]")
	})
}

func TestApplyKeepsEditsThatItHasNotSeen(t *testing.T) {
	onBothStores(t, func(f fixture) {
		f.expect("1 [added deployment production]")(f.CreateWorkspace(f.Context(), "garden", Note{}))
		dir := f.planted()
		f.expect(anything)(f.edit(SetMapping(winterPlants)))
		f.expect(anything)(f.edit(DeleteUser("oak")))
		_, err := f.apply(dir, ApplyOptions{})
		f.fails(err, "added mapping winter/plants, in version 3 by editor")
		f.fails(err, "removed user oak, in version 4 by editor")
		f.fails(err, "--seen 4")

		f.replace(dir, "people/access.portico.yaml", "  - {name: oak, password: canary-oak}\n", "")
		_, err = f.apply(dir, ApplyOptions{})
		unseen, _ := errors.AsType[*UnseenEdits](err)
		f.same(len(unseen.Versions), 1)
		f.expect("5 [removed mapping winter/plants]")(f.apply(dir, ApplyOptions{Seen: 3}))

		_, err = f.apply(f.folder(garden), ApplyOptions{Seen: 2})
		f.fails(err, "removed user oak")
		other := f.folder(garden)
		f.replace(other, "portico.yaml", "pool_size: 3", "pool_size: 4")
		_, err = f.apply(other, ApplyOptions{})
		f.fails(err, "added connection soil, in version 2 by files")
	})
}

func TestADeletedWorkspaceLeavesNothing(t *testing.T) {
	onBothStores(t, func(f fixture) {
		dir := f.planted()
		first := f.applies(dir, "1 []")
		f.expect(anything)(f.CreateWorkspace(f.Context(), "yard", Note{}))
		f.must(f.AddUsage(f.Context(), "garden", []Use{{Node: "n", Metric: "m", Count: 1}}))
		f.must(f.SaveValidations(f.Context(), "garden", []Validation{{Deployment: "summer", Dataset: "plants"}}))
		f.must(f.DeleteWorkspace(f.Context(), "garden"))
		f.fails(f.DeleteWorkspace(f.Context(), "garden"), `no workspace "garden"`)
		f.same(f.heads(), "yard@1")
		if strings.Contains(f.dump(), "garden") {
			f.Error(f.dump())
		}
		if again := f.applies(dir, anything); again.ID == first.ID || again.Version != 1 {
			f.Errorf("got %v after %v", again.Head, first.Head)
		}
	})
}
