package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/user"
	"strings"

	"github.com/spf13/cobra"

	"portico/catalog/store"
	"portico/proxy/serve"
)

const (
	storeVariable = "PORTICO_STORE"
	storeForms    = "a postgres:// `URL`, sqlite:FILE or a project's folder"
)

func storeCommands() []*cobra.Command {
	return []*cobra.Command{
		applyCommand(), exportCommand(), historyCommand(), rollbackCommand(),
		group("mapping", "Change a stored workspace's mappings", mappingSetCommand(), mappingDeleteCommand()),
		group("deployment", "Change a stored workspace's deployments", deploymentDefaultCommand()),
		group("user", "Manage a stored workspace's logins", userAddCommand(), userSetCommand(), userDeleteCommand(), userListCommand()),
		group("workspace", "Manage the store's workspaces", workspaceListCommand(), workspaceCreateCommand(), workspaceDeleteCommand()),
		group("key", "Manage "+store.KeyVariable, keyGenerateCommand(), keyRotateCommand()),
	}
}

// group fails for an unknown subcommand, which cobra by itself would answer with help and status 0.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(c *cobra.Command, _ []string) error { return c.Help() }}
	command.AddCommand(commands...)
	return command
}

func openStore(c *cobra.Command, location string, create bool) (*store.Store, error) {
	return store.Open(c.Context(), location, store.Options{Create: create, Keys: os.Getenv(store.KeyVariable), Check: serve.Fit})
}

// storeFlag adds --store, and gives a function that says which store is meant.
func storeFlag(command *cobra.Command, otherwise string) func() string {
	location := command.Flags().String("store", "", "the store: "+storeForms+" (default $"+storeVariable+otherwise+")")
	return func() string { return cmp.Or(*location, os.Getenv(storeVariable)) }
}

// onStore completes a command that works on an open store.
func onStore(command *cobra.Command, create bool, run func(s *store.Store, args []string) error) *cobra.Command {
	location := storeFlag(command, ", or the current folder")
	command.RunE = func(c *cobra.Command, args []string) error {
		s, err := openStore(c, cmp.Or(location(), "."), create)
		if err != nil {
			return err
		}
		defer s.Close()
		return run(s, args)
	}
	return command
}

// onWorkspace completes a command that works on one workspace.
func onWorkspace(command *cobra.Command, run func(s *store.Store, workspace string, args []string) error) *cobra.Command {
	chosen := command.Flags().StringP("workspace", "w", "", "`name` of the workspace, if the store has several")
	return onStore(command, false, func(s *store.Store, args []string) error {
		if *chosen != "" {
			return run(s, *chosen, args)
		}
		heads, err := s.Heads(command.Context())
		switch {
		case err != nil:
			return err
		case len(heads) == 0:
			return errors.New("the store has no workspace; make one with `portico apply`")
		case len(heads) > 1:
			return fmt.Errorf("the store has %d workspaces; choose one with --workspace", len(heads))
		}
		return run(s, heads[0].Workspace, args)
	})
}

// noteFlags adds the flags of a command that makes a version.
func noteFlags(command *cobra.Command) *store.Note {
	note, author := &store.Note{}, "unknown"
	if u, err := user.Current(); err == nil {
		author = u.Username
	}
	command.Flags().StringVar(&note.Author, "author", author, "`name` to record in the history")
	command.Flags().StringVarP(&note.Message, "message", "m", "", "`text` to record in the history")
	return note
}

// editing completes a command that makes one edit.
func editing(command *cobra.Command, edit func(args []string) (store.Edit, error)) *cobra.Command {
	note := noteFlags(command)
	return onWorkspace(command, func(s *store.Store, workspace string, args []string) error {
		e, err := edit(args)
		if err != nil {
			return err
		}
		outcome, err := s.Edit(command.Context(), workspace, e, *note)
		return report(command, outcome, err, "published")
	})
}

// report prints a diff and what came of it, unless err says that nothing did.
func report(c *cobra.Command, outcome store.Outcome, err error, verb string) error {
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, change := range outcome.Changes {
		fmt.Fprintln(&text, change)
		if outcome.Version > 1 { // the first version's diff is the whole project
			for _, line := range change.Diff() {
				fmt.Fprintln(&text, "   ", line)
			}
		}
	}
	if len(outcome.Unset) > 0 {
		fmt.Fprintln(&text, "not set, so the stored values stay:", strings.Join(outcome.Unset, ", "))
	}
	if len(outcome.Changes) == 0 {
		fmt.Fprintf(&text, "no changes: workspace %s stays at version %d\n", outcome.Workspace, outcome.Version)
	} else {
		fmt.Fprintf(&text, "%s version %d of workspace %s: %s\n", verb, outcome.Version, outcome.Workspace, count(len(outcome.Changes), "change"))
	}
	return say(c, "%s", text.String())
}

func say(c *cobra.Command, format string, args ...any) error {
	_, err := fmt.Fprintf(c.OutOrStdout(), format, args...)
	return err
}

// orFromStore lets the command that serves a folder serve a store instead.
func orFromStore(command *cobra.Command, options *serve.Options) *cobra.Command {
	location, fromFolder := storeFlag(command, ""), command.RunE
	command.Flags().DurationVar(&options.MaxStale, "max-stale", serve.DefaultMaxStale, "`time` for which queries run while the store is unreachable")
	command.Args = func(c *cobra.Command, args []string) error {
		if len(args) > 1 || len(args) == 1 && c.Flags().Changed("store") || len(args) == 0 && location() == "" {
			return errors.New("give either a project's folder or --store")
		}
		if options.MaxStale < serve.LeastMaxStale {
			return fmt.Errorf("--max-stale must be at least %s", serve.LeastMaxStale)
		}
		return nil
	}
	command.RunE = func(c *cobra.Command, args []string) error {
		if len(args) == 1 {
			return fromFolder(c, args)
		}
		s, err := openStore(c, location(), true)
		if err != nil {
			return err
		}
		defer s.Close()
		return serve.Store(c.Context(), s, *options)
	}
	return command
}
