// Command portico is one PostgreSQL endpoint in front of a company's warehouses.
package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"portico/examples"
	"portico/proxy/engine"
	"portico/proxy/pgwire"
	"portico/proxy/serve"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	root := &cobra.Command{
		Use:           "portico",
		Short:         "One PostgreSQL endpoint in front of your warehouses",
		SilenceErrors: true,
		// Usage is shown for a wrong command line, and not for what goes wrong after it.
		PersistentPreRunE: func(c *cobra.Command, _ []string) error {
			if err := c.ValidateRequiredFlags(); err != nil {
				return err
			}
			c.SilenceUsage = true
			return nil
		},
	}
	root.AddCommand(demoCommand(), initCommand(), validateCommand(), checkCommand(), serveCommand(), compileCommand())
	root.AddCommand(storeCommands()...)
	if command, err := root.ExecuteContextC(ctx); err != nil {
		fmt.Fprintln(os.Stderr, describe(err, command.Flags().Args()))
		os.Exit(1)
	}
}

func logger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: level}))
}

func demoCommand() *cobra.Command {
	var address string
	command := &cobra.Command{
		Use:   "demo",
		Short: "Serve a sample shop, with no set-up",
		Args:  cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			return examples.Demo(c.Context(), address, c.OutOrStdout(), logger(slog.LevelWarn))
		},
	}
	command.Flags().StringVar(&address, "listen", "", "`address` to listen on (default "+serve.DefaultAddress+", or a free port if that is taken)")
	return command
}

func checkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check DIR",
		Short: "List every mistake in a project, without a warehouse",
		Args:  cobra.ExactArgs(1),
		RunE: func(c *cobra.Command, args []string) error {
			workspace, err := serve.Check(args[0])
			if err == nil {
				_, err = fmt.Fprintln(c.OutOrStdout(), fanOut(workspace)+summary(workspace))
			}
			return err
		},
	}
}

func serveCommand() *cobra.Command {
	options := serve.Options{Options: pgwire.Options{Log: logger(slog.LevelInfo)}}
	command := &cobra.Command{
		Use:   "serve DIR | --store URL",
		Short: "Serve a project or a store's workspaces, and republish them when they change",
		RunE:  func(c *cobra.Command, args []string) error { return serve.Folder(c.Context(), args[0], options) },
	}
	command.Flags().StringVar(&options.Address, "listen", serve.DefaultAddress, "`address` to listen on; beyond loopback, clients must use TLS")
	command.Flags().StringVar(&options.CertFile, "tls-cert", "", "PEM `file` of the certificate; without one, a certificate is generated")
	command.Flags().StringVar(&options.KeyFile, "tls-key", "", "PEM `file` of the certificate's key")
	command.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	scheduleFlags(command, &options.Validation)
	return orFromStore(command, &options)
}

func compileCommand() *cobra.Command {
	var user, deployment string
	command := &cobra.Command{
		Use:   "compile DIR --user NAME SQL",
		Short: "Print the SQL that a warehouse would get for a user's statement",
		Args:  cobra.ExactArgs(2),
		RunE: func(c *cobra.Command, args []string) error {
			workspace, err := serve.Check(args[0])
			if err != nil {
				return err
			}
			sql, err := engine.WarehouseSQL(workspace, user, deployment, args[1])
			if err == nil {
				_, err = fmt.Fprintln(c.OutOrStdout(), sql)
			}
			return err
		},
	}
	command.Flags().StringVar(&user, "user", "", "`name` of the user whose grants and policies apply")
	command.Flags().StringVar(&deployment, "deployment", "", "`name` of the deployment, if not the default one")
	_ = command.MarkFlagRequired("user") // fails only for a flag that does not exist
	return command
}
