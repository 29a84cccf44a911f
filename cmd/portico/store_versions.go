package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"portico/catalog/store"
)

func applyCommand() *cobra.Command {
	var options store.ApplyOptions
	var url, ref, inside string
	var force bool
	command := &cobra.Command{
		Use:   "apply DIR | --git URL [--ref REF] [--path FOLDER]",
		Short: "Make a stored workspace equal a project, and show the difference",
		Args: func(c *cobra.Command, args []string) error {
			if fromGit := c.Flags().Changed("git"); len(args) > 1 || fromGit == (len(args) == 1) || !fromGit && ref+inside != "" {
				return errors.New("give either a folder or --git; --ref and --path go with --git")
			}
			return nil
		},
	}
	location, note, flags := storeFlag(command, ", or DIR"), noteFlags(command), command.Flags()
	flags.StringVar(&url, "git", "", "`URL` of a Git repository that holds the project")
	flags.StringVar(&ref, "ref", "", "`branch`, tag or whole commit id (default HEAD)")
	flags.StringVar(&inside, "path", "", "the project's `folder` within the repository")
	flags.BoolVar(&options.DryRun, "dry-run", false, "check and show the difference, and change nothing")
	flags.Int64Var(&options.Seen, "seen", 0, "undo edits that the files lack, up to this `version`")
	flags.BoolVar(&force, "force", false, "undo every edit that the files lack")
	command.RunE = func(c *cobra.Command, args []string) (err error) {
		var source *store.Source
		dir, verb := ".", "published"
		if len(args) == 1 {
			dir = args[0]
			source, err = store.OpenFolder(c.Context(), dir)
		} else {
			source, err = store.OpenGit(c.Context(), url, ref, inside)
		}
		if err != nil {
			return err
		}
		defer source.Close()
		s, err := openStore(c, cmp.Or(location(), dir), !options.DryRun)
		if errors.Is(err, store.ErrNoStore) {
			s, err = openStore(c, store.Memory, true)
		}
		if err != nil {
			return err
		}
		defer s.Close()
		if options.Author, options.Message = note.Author, note.Message; force {
			options.Seen = math.MaxInt64
		}
		if options.DryRun {
			verb = "would publish"
		}
		outcome, err := s.Apply(c.Context(), source, options)
		return report(c, outcome, err, verb)
	}
	return command
}

func exportCommand() *cobra.Command {
	command := &cobra.Command{Use: "export DIR", Short: "Write a stored workspace as a project, without its secrets", Args: cobra.ExactArgs(1)}
	version := command.Flags().Int64("version", store.Newest, "`number` of the version (default the newest)")
	return onWorkspace(command, func(s *store.Store, workspace string, args []string) error {
		head, err := s.Export(command.Context(), workspace, *version, args[0])
		if err != nil {
			return err
		}
		return say(command, "wrote version %d of workspace %s to %s\n", head.Version, workspace, args[0])
	})
}

const maxListedChanges = 10

func historyCommand() *cobra.Command {
	command := &cobra.Command{Use: "history", Short: "List a stored workspace's versions, the newest first", Args: cobra.NoArgs}
	limit := command.Flags().Uint32P("limit", "n", 20, "the most `versions` to list")
	return onWorkspace(command, func(s *store.Store, workspace string, _ []string) error {
		versions, err := s.History(command.Context(), workspace, int64(*limit))
		var text strings.Builder
		for _, v := range versions {
			fmt.Fprintf(&text, "version %d  %s  %s  %s\n", v.Number, v.At.UTC().Format(time.RFC3339), v.Author, v.Message)
			if v.Commit != "" {
				fmt.Fprintln(&text, "    commit", v.Commit)
			}
			for _, change := range v.Changes[:min(len(v.Changes), maxListedChanges)] {
				fmt.Fprintln(&text, "   ", change)
			}
			if more := len(v.Changes) - maxListedChanges; more > 0 {
				fmt.Fprintln(&text, "    and", more, "more")
			}
		}
		return cmp.Or(err, say(command, "%s", text.String()))
	})
}

func rollbackCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rollback [VERSION]",
		Short: "Publish an earlier version again; by default the one before the newest",
		Args:  cobra.MaximumNArgs(1),
	}
	note := noteFlags(command)
	return onWorkspace(command, func(s *store.Store, workspace string, args []string) (err error) {
		version := int64(store.Newest)
		if len(args) == 1 {
			if version, err = strconv.ParseInt(args[0], 10, 64); err != nil || version < 1 {
				return fmt.Errorf("%q is not a version's number; `portico history` lists them", args[0])
			}
		}
		outcome, err := s.Rollback(command.Context(), workspace, version, *note)
		return report(command, outcome, err, "published")
	})
}
