package main

import (
	"io"

	"github.com/spf13/cobra"
)

func init() { doctrineCommands = append(doctrineCommands, newDoctrineGraphCommand) }

func newDoctrineGraphCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "graph NAME|FILE.lua",
		Short:   "Draw a doctrine's states as a Mermaid diagram",
		Example: "  opfor doctrine graph ambush\n  opfor doctrine graph raid.lua > raid.mmd",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			d, err := openDoctrine(cmd, args[0])
			if err != nil {
				return err
			}
			_, err = io.WriteString(cmd.OutOrStdout(), d.Mermaid())
			return err
		},
	}
}
