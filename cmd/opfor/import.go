package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/interchange"
)

func init() { commands = append(commands, newImportCommand) }

func newImportCommand() *cobra.Command {
	var output, types, moment string
	var asJSON, preview, printTypes bool
	cmd := &cobra.Command{
		Use:   "import FILE -o SCENARIO",
		Short: "Bring in an order of battle or an overlay from another tool",
		Long: `Import reads MSDL, a C2SIM initialisation, ORBAT Mapper JSON, a CSV order of battle, GeoJSON or KML, and lists all that it
guessed or dropped. If the scenario exists, what it has from an earlier import is replaced, and doctrine and all else is kept.`,
		Example: `  opfor import brigade.xml -o brigade.yaml
  opfor import orbat.csv -o ridge.yaml --types our-types.csv --dry-run`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if printTypes {
				_, err = io.WriteString(cmd.OutOrStdout(), interchange.BuiltInTable)
				return err
			}
			if len(args) == 0 || output == "" && !preview {
				return usagef("give the file to import, and the scenario to write with -o")
			}
			var at time.Time
			if at, err = time.Parse(time.RFC3339, moment); err != nil && moment != "" {
				return usagef("--time %q is not a date and time such as 1982-05-21T06:00:00Z", moment)
			}
			var table interchange.Table
			if types != "" {
				if table, err = interchange.ReadTable(types); err != nil {
					return err
				}
			}
			source, err := interchange.Read(args[0], at)
			if err != nil {
				return err
			}
			document, err := importTarget(output, source)
			if err != nil {
				return err
			}
			if err := source.Into(document, table); err != nil {
				return err
			}
			if !preview {
				if err := errors.Join(os.MkdirAll(filepath.Dir(output), 0o755), document.SaveAs(output)); err != nil {
					return err
				}
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), source.Report)
			}
			return printImport(cmd.OutOrStdout(), &source.Report)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&output, "output", "o", "", "the `SCENARIO` to write, or to import into")
	flags.StringVar(&types, "types", "", "a CSV `FILE` that says which equipment or template stands for what")
	flags.BoolVar(&printTypes, "print-types", false, "print the built-in table of types, to start your own from")
	flags.StringVar(&moment, "time", "", "for ORBAT Mapper, the `TIME` at which to take the units (default its start)")
	flags.BoolVar(&preview, "dry-run", false, "report, and write nothing")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

// importTarget opens the scenario to import into, or begins one.
func importTarget(file string, source *interchange.Source) (*edit.Document, error) {
	if info, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return source.Blank()
	}
	document, err := edit.Open(file)
	if err == nil && !document.Root().Has("terrain") {
		return nil, fmt.Errorf("%s is not a scenario with terrain, and is left as it is; give -o another name", file)
	}
	return document, err
}

func printImport(out io.Writer, r *interchange.Report) error {
	var text strings.Builder
	for _, line := range r.Guessed {
		fmt.Fprintln(&text, "guessed:", line)
	}
	for _, line := range r.Dropped {
		fmt.Fprintln(&text, "dropped:", line)
	}
	_, err := fmt.Fprintf(out, "%s%s: sides: %d, units: %d, equipment: %d, graphics: %d (replaced: %d, guessed: %d, dropped: %d)\n",
		&text, r.Format, r.Sides, r.Units, r.Equipment, r.Graphics, r.Replaced, len(r.Guessed), len(r.Dropped))
	return err
}
