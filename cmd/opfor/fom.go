package main

import (
	"cmp"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/federate/hla/fom"
	"github.com/opfor/opfor/federate/hla/rpr"
)

func init() { commands = append(commands, newFOMCommand) }

func newFOMCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "fom", Short: "Look at HLA object models"}
	cmd.AddCommand(newFOMShowCommand(), newFOMCheckCommand(), newFOMExportCommand())
	return cmd
}

// loadModel merges the modules in some files, or with none, takes Opfor's own.
func loadModel(paths []string) (*fom.Model, error) {
	if len(paths) == 0 {
		return fom.Merge(rpr.FOM())
	}
	return fom.Load(paths...)
}

func newFOMShowCommand() *cobra.Command {
	var class, dataType, value string
	var json bool
	cmd := &cobra.Command{
		Use:   "show [FILE...]",
		Short: "Print FOM modules, merged",
		Long:  "Print the tables of FOM modules of the 2010 or 2025 edition, merged. With no file, print Opfor's own FOM.",
		Example: `  opfor fom show rpr2/*.xml
  opfor fom show rpr2/*.xml --class GroundVehicle
  opfor fom show --type EntityTypeStruct --decode 010100e101010300`,
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := hex.DecodeString(strings.Join(strings.Fields(value), ""))
			decoding := cmd.Flags().Changed("decode")
			if decoding && (err != nil || dataType == "" || json) {
				return usagef("--decode takes bytes in hexadecimal, needs --type, and cannot go with --json")
			}
			model, err := loadModel(args)
			if err != nil {
				return err
			}
			switch out := cmd.OutOrStdout(); {
			case decoding:
				text, err := model.Decode(dataType, data)
				if err == nil {
					_, err = fmt.Fprintln(out, text)
				}
				return err
			case dataType != "":
				return showDataType(out, model, dataType, json)
			case class != "":
				return showClass(out, model, class, json)
			case json:
				return printJSON(out, model)
			default:
				return model.Print(out)
			}
		},
	}
	cmd.Flags().StringVar(&class, "class", "", "print only the class of this `NAME`, with all that it inherits")
	cmd.Flags().StringVar(&dataType, "type", "", "print only the data type of this `NAME`")
	cmd.Flags().StringVar(&value, "decode", "", "read these `HEX` bytes as a value of that type")
	cmd.Flags().BoolVar(&json, "json", false, "print one JSON object")
	cmd.MarkFlagsMutuallyExclusive("class", "type")
	return cmd
}

func showDataType(out io.Writer, model *fom.Model, name string, json bool) error {
	t := model.DataType(name)
	switch {
	case t == nil:
		var names []string
		for _, t := range model.DataTypes {
			names = append(names, t.Name)
		}
		return fmt.Errorf("no data type %q%s", name, problem.Suggest(name, names))
	case json:
		return printJSON(out, t)
	default:
		return model.PrintDataType(out, t)
	}
}

func showClass(out io.Writer, model *fom.Model, name string, json bool) error {
	var names []string
	for _, tree := range []*fom.Classes{&model.Objects, &model.Interactions} {
		for _, c := range tree.List {
			switch names = append(names, c.Name); {
			case !strings.HasSuffix(strings.ToLower("."+c.FullName), strings.ToLower("."+name)):
			case json:
				whole := *c
				whole.Members = c.AllMembers()
				return printJSON(out, whole)
			default:
				return c.Print(out)
			}
		}
	}
	return fmt.Errorf("no class %q%s", name, problem.Suggest(name, names))
}

func newFOMCheckCommand() *cobra.Command {
	var json bool
	cmd := &cobra.Command{
		Use:     "check FILE...",
		Short:   "Say whether FOM modules merge, and whether Opfor can play in them",
		Example: "  opfor fom check rpr2/*.xml",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			report := struct {
				Playable bool         `json:"playable"`
				Problems problem.List `json:"problems"`
				rpr.Verdict
			}{Problems: problem.List{}, Verdict: rpr.Verdict{Obstacles: []string{}, Limits: []string{}}}
			model, err := fom.Load(args...)
			if err == nil {
				report.Verdict, err = rpr.Check(model), model.Check()
			}
			if err != nil {
				report.Problems.Include(err, args[0], 0)
			}
			var verdict error
			if report.Playable = model != nil && len(report.Obstacles) == 0; !report.Playable {
				verdict = errors.New("cannot play in this FOM; Opfor needs the RPR FOM 2.0, or one that extends it")
			}
			if len(report.Problems) > 0 && (model == nil || report.Playable) {
				verdict = errors.New("the modules do not make a whole FOM")
			}
			out := cmd.OutOrStdout()
			if json {
				return cmp.Or(printJSON(out, report), verdict)
			}
			for _, p := range report.Problems {
				fmt.Fprintln(out, p)
			}
			for _, obstacle := range report.Obstacles {
				fmt.Fprintln(out, "obstacle:", obstacle)
			}
			if verdict != nil {
				return verdict
			}
			for _, limit := range report.Limits {
				fmt.Fprintln(out, "limit:", limit)
			}
			fmt.Fprintln(out, "Opfor can play in this FOM.")
			return nil
		},
	}
	cmd.Flags().BoolVar(&json, "json", false, "print one JSON object")
	return cmd
}

func newFOMExportCommand() *cobra.Command {
	modules := map[string]func() *fom.Module{"som": rpr.SOM, "fom": rpr.FOM}
	return &cobra.Command{
		Use:     "export som|fom",
		Short:   "Print Opfor's own SOM, or its minimal FOM, as XML",
		Example: "  opfor fom export som > Opfor-SOM.xml",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			module := modules[strings.ToLower(args[0])]
			if module == nil {
				return usagef("cannot export %q; choose som or fom", args[0])
			}
			_, err := cmd.OutOrStdout().Write(module().Source)
			return err
		},
	}
}
