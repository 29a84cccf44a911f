package main

import (
	"encoding/json"
	"errors"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"portico/catalog"
	"portico/catalog/store"
	"portico/proxy/drift"
	"portico/proxy/engine"
	"portico/proxy/serve"
)

// validation has the flags of the validate command.
type validation struct {
	deployment, dataset string
	asJSON, skipScans   bool
}

func validateCommand() *cobra.Command {
	var v validation
	command := &cobra.Command{
		Use:   "validate DIR | --store URL",
		Short: "Compare datasets with their real tables, and test the nodes' primary keys",
		Args: func(c *cobra.Command, args []string) error {
			stored := c.Flags().Changed("store") || c.Flags().Changed("workspace")
			if len(args) > 1 || len(args) == 1 && stored || len(args) == 0 && !stored && os.Getenv(storeVariable) == "" {
				return errors.New("give either a folder or --store")
			}
			return nil
		},
	}
	fromStore := onWorkspace(command, func(s *store.Store, name string, _ []string) error { return v.stored(command, s, name) }).RunE
	command.RunE = func(c *cobra.Command, args []string) error {
		if len(args) == 0 {
			return fromStore(c, args)
		}
		workspace, err := serve.Check(args[0])
		if err != nil {
			return err
		}
		results, err := v.run(c, workspace)
		if err != nil {
			return err
		}
		return v.print(results)
	}
	command.Flags().StringVar(&v.deployment, "deployment", "", "validate only the deployment of this `name`")
	command.Flags().StringVar(&v.dataset, "dataset", "", "validate only the dataset of this `name`")
	command.Flags().BoolVar(&v.asJSON, "json", false, "print an array with one object for each mapping")
	command.Flags().BoolVar(&v.skipScans, "no-scan", false, "read no rows: leave untested the keys that a warehouse does not enforce")
	return command
}

func (v *validation) stored(c *cobra.Command, s *store.Store, name string) error {
	project, _, err := s.Load(c.Context(), name, store.Newest)
	if err != nil {
		return err
	}
	workspace, err := serve.Build(project)
	if err != nil {
		return err
	}
	results, err := v.run(c, workspace)
	if err != nil {
		return err
	}
	return errors.Join(v.print(results), drift.Save(c.Context(), s, workspace, results))
}

func (v *validation) run(c *cobra.Command, workspace *catalog.Workspace) ([]*catalog.Validation, error) {
	var line progress
	defer line.clear()
	log := logger(slog.LevelWarn)
	e := engine.New(workspace, log)
	defer e.Close()
	inspector := e.Inspect()
	placements, err := drift.Select(inspector.Workspace, v.deployment, v.dataset)
	if err != nil {
		return nil, err
	}
	show := func(done, total int) { line.show("Validating", done, total) }
	show(0, len(placements))
	return drift.Validate(c.Context(), inspector, placements, drift.Options{SkipScans: v.skipScans, Progress: show, Log: log})
}

func (v *validation) print(results []*catalog.Validation) (err error) {
	if v.asJSON {
		encoder := json.NewEncoder(os.Stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(results)
	} else {
		err = drift.PrintTable(os.Stdout, results, isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "")
	}
	if err == nil && !drift.Passed(results) {
		return errors.New("validation failed")
	}
	return err
}

// scheduleFlags are those of a server's validation.
func scheduleFlags(command *cobra.Command, schedule *drift.Schedule) {
	command.Flags().DurationVar(&schedule.Every, "validate-every", drift.DefaultSchedule.Every,
		"`time` between comparisons of datasets with their tables; with 0, only on publishing")
	command.Flags().DurationVar(&schedule.ScanEvery, "scan-keys-every", drift.DefaultSchedule.ScanEvery,
		"`time` between scans of a table for duplicate keys; with 0, tables are never scanned")
}
