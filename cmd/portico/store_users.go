package main

import (
	"bufio"
	"crypto/rand"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"portico/catalog/store"
	"portico/config"
)

// userFlags are those of `user add` and `user set`.
type userFlags struct {
	change              store.UserChange
	attributes          []string
	generate, fromStdin bool
}

func userAddCommand() *cobra.Command {
	command := &cobra.Command{Use: "add NAME", Short: "Add a login, and show its generated password once", Args: cobra.ExactArgs(1)}
	return (&userFlags{generate: true}).complete(command, store.AddUser)
}

func userSetCommand() *cobra.Command {
	var f userFlags
	command := f.complete(&cobra.Command{Use: "set NAME", Short: "Change a login's roles, attributes or password", Args: cobra.ExactArgs(1)}, store.SetUser)
	command.Flags().BoolVar(&f.generate, "new-password", false, "generate a password and show it once")
	command.Flags().StringSliceVar(&f.change.Unset, "unset", nil, "`names` of attributes to remove")
	command.MarkFlagsMutuallyExclusive("new-password", "password-stdin")
	return command
}

func (f *userFlags) complete(command *cobra.Command, edit func(store.UserChange) store.Edit) *cobra.Command {
	command.Flags().StringSliceVar(&f.change.Roles, "roles", nil, "`names` of all the user's roles")
	command.Flags().StringArrayVar(&f.attributes, "attribute", nil, "`name=value` or name=[one,two]; may be repeated")
	command.Flags().BoolVar(&f.fromStdin, "password-stdin", false, "read the password from the first line of standard input")
	command.PostRunE = func(c *cobra.Command, _ []string) error {
		if !f.generate || f.fromStdin {
			return nil
		}
		return say(c, "password, shown only this once: %s\n", f.change.Password)
	}
	return editing(command, func(args []string) (store.Edit, error) {
		f.change.Name, f.change.Attributes = args[0], config.Attributes{}
		if f.fromStdin {
			lines := bufio.NewScanner(command.InOrStdin())
			if lines.Scan(); lines.Text() == "" {
				return store.Edit{}, errors.New("standard input has no password on its first line")
			}
			f.change.Password = lines.Text()
		} else if f.generate {
			f.change.Password = strings.ToLower(rand.Text())
		}
		for _, text := range f.attributes {
			name, value, err := readAttribute(text)
			if err != nil {
				return store.Edit{}, err
			}
			f.change.Attributes[name] = value
		}
		return edit(f.change), nil
	})
}

func readAttribute(text string) (name string, value any, err error) {
	name, text, ok := strings.Cut(text, "=")
	if !ok || name == "" || strings.HasPrefix(text, "[") && !strings.HasSuffix(text, "]") {
		return "", nil, errors.New("write an attribute as name=value or name=[one,two]")
	}
	if !strings.HasPrefix(text, "[") {
		return name, text, nil
	}
	reader := csv.NewReader(strings.NewReader(text[1 : len(text)-1]))
	reader.TrimLeadingSpace = true
	records, err := reader.ReadAll()
	if err != nil {
		return "", nil, fmt.Errorf("attribute %s: %w", name, err)
	}
	values := []any{}
	for _, item := range slices.Concat(records...) {
		values = append(values, item)
	}
	return name, values, nil
}

func userDeleteCommand() *cobra.Command {
	return editing(&cobra.Command{Use: "delete NAME", Short: "Remove a login, and end its connections", Args: cobra.ExactArgs(1)},
		func(args []string) (store.Edit, error) { return store.DeleteUser(args[0]), nil })
}

func userListCommand() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List the logins", Args: cobra.NoArgs}
	return onWorkspace(command, func(s *store.Store, workspace string, _ []string) error {
		users, err := s.Users(command.Context(), workspace)
		if err != nil {
			return err
		}
		table := columns(command, "USER\tROLES\tATTRIBUTES")
		for _, u := range users {
			fmt.Fprintf(table, "%s\t%s\t%s\n", u.Name, strings.Join(u.Roles, ","), strings.Join(slices.Sorted(maps.Keys(u.Attributes)), ","))
		}
		return table.Flush()
	})
}
