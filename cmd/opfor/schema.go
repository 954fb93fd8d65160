package main

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/strict"
	"github.com/opfor/opfor/scenario"
)

func init() { commands = append(commands, newSchemaCommand) }

func newSchemaCommand() *cobra.Command {
	var ofCatalog bool
	cmd := &cobra.Command{
		Use:     "schema",
		Short:   "Print the JSON Schema with which editors complete a scenario",
		Example: "  opfor schema > scenario.schema.json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			schema := strict.Schema[scenario.Document]("Opfor scenario")
			if ofCatalog {
				schema = strict.Schema[catalog.File]("Opfor catalogue")
			}
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", " ")
			return encoder.Encode(schema)
		},
	}
	cmd.Flags().BoolVar(&ofCatalog, "catalog", false, "that of a catalogue file instead")
	return cmd
}
