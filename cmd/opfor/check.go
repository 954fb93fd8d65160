package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/scenario"
)

func init() { commands = append(commands, newCheckCommand) }

// checkReport is what check prints with --json. The counts are 0 unless the scenario can be run.
type checkReport struct {
	OK       bool         `json:"ok"`
	Problems problem.List `json:"problems"`
	Notes    []string     `json:"notes"`
	Sides    int          `json:"sides"`
	Units    int          `json:"units"`
	Entities int          `json:"entities"`

	Enumerations []scenario.Enumeration `json:"enumerations,omitzero"`
}

func newCheckCommand() *cobra.Command {
	var asJSON, enumerations bool
	var typeMap string
	cmd := &cobra.Command{
		Use:   "check SCENARIO",
		Short: "List every problem in a scenario, its scripts and its terrain",
		Long: `Check lists every problem in a scenario, its scripts, its catalogue and its terrain, as FILE:LINE: message.
Besides mistakes of spelling and units, it finds units in water or off the elevation data, goals that cannot be reached,
unarmed attackers, bad parameters, unreachable states and carriers with too few seats. It exits with 1 if there are any.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			report := checkReport{Problems: problem.List{}, Notes: []string{}}
			s, err := openScenario(args[0])
			if report.Problems.Include(err, args[0], 0); err == nil {
				report.Problems.Include(s.Warnings.Err(), args[0], 0)
				var types *federate.TypeMap
				if typeMap != "" {
					if types, err = federate.LoadTypeMap(typeMap); err == nil {
						err = types.Check(s.Catalog)
					}
					report.Problems.Include(err, typeMap, 0)
				}
				if enumerations && err == nil {
					report.Enumerations = s.Enumerations(types)
				}
				report.OK, report.Notes = len(report.Problems) == 0, append(report.Notes, s.Notes...)
				report.Sides, report.Units, report.Entities = len(s.Sides), len(s.Units), s.Entities
			}
			for _, note := range report.Notes {
				fmt.Fprintln(cmd.ErrOrStderr(), "note:", note)
			}

			switch {
			case asJSON:
				err = printJSON(cmd.OutOrStdout(), report)
			case report.OK:
				printEnumerations(cmd.OutOrStdout(), report.Enumerations)
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: no problems (sides: %d, units: %d, entities: %d)\n", args[0], report.Sides, report.Units, report.Entities)
			default:
				_, err = fmt.Fprintln(cmd.OutOrStdout(), report.Problems)
			}
			switch {
			case err != nil || report.OK:
				return err
			case len(report.Problems) == 1:
				return errors.New("1 problem")
			}
			return fmt.Errorf("%d problems", len(report.Problems))
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	cmd.Flags().BoolVar(&enumerations, "enumerations", false, "list every entity and munition type that it will send")
	cmd.Flags().StringVar(&typeMap, "dis-map", "", "check this `FILE` of agreed types too, and list the types as it has them")
	return cmd
}

func printEnumerations(w io.Writer, enumerations []scenario.Enumeration) {
	table := newListing(w)
	defer table.Flush()
	for _, e := range enumerations {
		if e.Count > 0 {
			table.row(e.Type.String(), "%s\t%s (%s)", e.Kind, printable(e.Name), count(e.Count))
		} else {
			table.row(e.Type.String(), "%s\t%s", e.Kind, printable(e.Name))
		}
	}
}
