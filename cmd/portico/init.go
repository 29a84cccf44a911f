package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"portico/proxy/onboard"
)

func initCommand() *cobra.Command {
	var line progress
	options := onboard.Options{Progress: line.show}
	command := &cobra.Command{
		Use:   "init DIR --from URL",
		Short: "Write a working project from a database's tables and keys",
		Args:  cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			options.Dir = args[0]
			p, err := onboard.Init(c.Context(), options)
			if line.clear(); err != nil {
				return err
			}
			for _, omission := range p.Omissions {
				c.PrintErrln("Left out", omission)
			}
			fmt.Fprintf(c.OutOrStdout(), "Wrote workspace %s to %s: %s, each with a node; %s; %s.\n\n",
				p.Workspace, p.Dir, count(p.Datasets, "dataset"), count(p.Joins, "join"), count(p.Measures, "measure"))
			p.PrintNextSteps(c.OutOrStdout(), os.Args[0])
			return nil
		},
	}
	command.Flags().StringVar(&options.From, "from", "", "a postgres:// `URL`, or the path of a DuckDB file")
	command.Flags().StringArrayVar(&options.Schemas, "schema", nil, "read only the schema of this `name`; may be repeated")
	command.Flags().StringVar(&options.Workspace, "workspace", "", "the database `name` that clients connect to (default: the source's)")
	_ = command.MarkFlagRequired("from") // fails only for a flag that does not exist
	return command
}
