package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/behavior"
)

func init() { doctrineCommands = append(doctrineCommands, newDoctrineListCommand) }

func newDoctrineListCommand() *cobra.Command {
	var asJSON, source bool
	cmd := &cobra.Command{
		Use:     "list [NAME|FILE.lua]...",
		Short:   "Describe doctrines and their parameters; by default, the whole library",
		Example: "  opfor doctrine list\n  opfor doctrine list ambush --source > my-ambush.lua",
		RunE: func(cmd *cobra.Command, args []string) error {
			if source && (len(args) != 1 || asJSON) {
				return usagef("--source takes one doctrine, and no --json")
			}
			var doctrines []*behavior.Doctrine
			if len(args) == 0 {
				doctrines = behavior.Library()
			}
			for _, name := range args {
				d, err := openDoctrine(cmd, name)
				if err != nil {
					return err
				}
				doctrines = append(doctrines, d)
			}
			switch {
			case source:
				_, err := io.WriteString(cmd.OutOrStdout(), doctrines[0].Source)
				return err
			case asJSON:
				return printDoctrinesJSON(cmd.OutOrStdout(), doctrines)
			}
			return printDoctrines(cmd.OutOrStdout(), doctrines)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each doctrine")
	cmd.Flags().BoolVar(&source, "source", false, "print the script, to read or to start your own from")
	return cmd
}

func printDoctrines(w io.Writer, doctrines []*behavior.Doctrine) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for i, d := range doctrines {
		if i > 0 {
			fmt.Fprintln(table)
		}
		fmt.Fprintln(table, strings.TrimSuffix(d.Name+": "+d.Summary, ": "))
		for _, p := range d.Params {
			need := "optional"
			if p.Required() {
				need = "required"
			} else if p.Default.Given() {
				need = "default " + p.Default.String()
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", p.Name, p.Takes(), need, p.Doc)
		}
	}
	return table.Flush()
}

func printDoctrinesJSON(w io.Writer, doctrines []*behavior.Doctrine) error {
	type param struct {
		Name     string   `json:"name"`
		Type     string   `json:"type"`
		Choices  []string `json:"choices,omitempty"`
		Required bool     `json:"required"`
		Default  string   `json:"default,omitempty"`
		About    string   `json:"about"`
	}
	for _, d := range doctrines {
		params := make([]param, len(d.Params))
		for i, p := range d.Params {
			params[i] = param{Name: p.Name, Type: p.Type.String(), Choices: p.Choices, Required: p.Required(), About: p.Doc}
			if p.Default.Given() {
				params[i].Default = p.Default.String()
			}
		}
		err := printJSON(w, struct {
			Name    string   `json:"name"`
			Summary string   `json:"summary"`
			Params  []param  `json:"params"`
			States  []string `json:"states"`
		}{d.Name, d.Summary, params, d.States})
		if err != nil {
			return err
		}
	}
	return nil
}
