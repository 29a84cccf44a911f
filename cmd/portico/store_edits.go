package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"portico/catalog/store"
)

func mappingSetCommand() *cobra.Command {
	var m store.Mapping
	command := &cobra.Command{Use: "set DEPLOYMENT DATASET TABLE", Short: "Map a dataset to a table", Args: cobra.ExactArgs(3)}
	command.Flags().StringVar(&m.Connection, "connection", "", "`name` of the connection (default the mapping's present one, or the only one)")
	command.Flags().StringVar(&m.DatabaseOverride, "database", "", "`name` of the database, if TABLE has none")
	command.Flags().StringVar(&m.SchemaOverride, "schema", "", "`name` of the schema, if TABLE has none")
	return editing(command, func(args []string) (store.Edit, error) {
		m.Deployment, m.Dataset, m.PhysicalTable = args[0], args[1], args[2]
		return store.SetMapping(m), nil
	})
}

func mappingDeleteCommand() *cobra.Command {
	return editing(&cobra.Command{Use: "delete DEPLOYMENT DATASET", Short: "Remove a mapping", Args: cobra.ExactArgs(2)},
		func(args []string) (store.Edit, error) { return store.DeleteMapping(args[0], args[1]), nil })
}

func deploymentDefaultCommand() *cobra.Command {
	return editing(&cobra.Command{Use: "default NAME", Short: "Make a deployment the default", Args: cobra.ExactArgs(1)},
		func(args []string) (store.Edit, error) { return store.SetDefaultDeployment(args[0]), nil })
}

func columns(c *cobra.Command, header string) *tabwriter.Writer {
	table := tabwriter.NewWriter(c.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, header)
	return table
}

func workspaceListCommand() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List the workspaces", Args: cobra.NoArgs}
	return onStore(command, false, func(s *store.Store, _ []string) error {
		heads, err := s.Heads(command.Context())
		if err != nil {
			return err
		}
		table := columns(command, "WORKSPACE\tVERSION")
		for _, head := range heads {
			fmt.Fprintf(table, "%s\t%d\n", head.Workspace, head.Version)
		}
		return table.Flush()
	})
}

func workspaceCreateCommand() *cobra.Command {
	command := &cobra.Command{Use: "create NAME", Short: "Make an empty workspace", Args: cobra.ExactArgs(1)}
	note := noteFlags(command)
	return onStore(command, true, func(s *store.Store, args []string) error {
		outcome, err := s.CreateWorkspace(command.Context(), args[0], *note)
		return report(command, outcome, err, "published")
	})
}

func workspaceDeleteCommand() *cobra.Command {
	command := &cobra.Command{Use: "delete NAME --yes", Short: "Remove a workspace and all its versions, for good", Args: cobra.ExactArgs(1)}
	sure := command.Flags().Bool("yes", false, "confirm that this cannot be undone")
	return onStore(command, false, func(s *store.Store, args []string) error {
		if !*sure {
			return fmt.Errorf("this removes workspace %s and its history for good; add --yes to go ahead", args[0])
		}
		if err := s.DeleteWorkspace(command.Context(), args[0]); err != nil {
			return err
		}
		return say(command, "deleted workspace %s\n", args[0])
	})
}

func keyGenerateCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "generate",
		Short: "Print a new value for " + store.KeyVariable,
		Args:  cobra.NoArgs,
		RunE:  func(c *cobra.Command, _ []string) error { return say(c, "%s\n", store.GenerateKey()) },
	}
}

func keyRotateCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rotate",
		Short: "Move every version's secrets from $" + store.KeyVariable + " to $" + store.NewKeyVariable,
		Args:  cobra.NoArgs,
	}
	reencrypt := command.Flags().Bool("reencrypt", false, "replace the data keys too, as after a leak; servers need the new key first")
	return onStore(command, false, func(s *store.Store, _ []string) error {
		n, err := s.RotateKey(command.Context(), os.Getenv(store.NewKeyVariable), *reencrypt)
		if err != nil {
			return err
		}
		return say(command, "the secrets of %s are under the new key; set %s to it from now on\n", count(n, "workspace"), store.KeyVariable)
	})
}
