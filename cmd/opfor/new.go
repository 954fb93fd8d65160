package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/doctest"
)

func init() { commands = append(commands, newNewCommand) }

func newNewCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "new FOLDER",
		Short: "Write a scenario, a doctrine and its test, ready to edit",
		Long: `New writes a small scenario, the doctrine that one of its units follows, a test of that doctrine, and annotations with
which an editor can complete and check the Lua. It makes the folder if need be, and never overwrites a file.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, out := args[0], cmd.OutOrStdout()
			if folder == "" {
				return usagef("give the name of a folder")
			}
			written, err := doctest.WriteStarter(folder)
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(out, map[string]any{"files": written})
			}
			for _, path := range written {
				fmt.Fprintln(out, "wrote", path)
			}
			_, err = fmt.Fprintf(out, "\nTry:\n  opfor check %[1]s\n  opfor run %[1]s --speed max\n  opfor doctrine test %[2]s\n",
				quoted(filepath.Join(folder, "scenario.yaml")), quoted(folder))
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}
