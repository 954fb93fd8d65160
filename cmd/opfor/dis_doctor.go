package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/doctor"
)

func newDISDoctorCommand() *cobra.Command {
	var flags listeningFlags
	period := timeFlag(doctor.DefaultPeriod)
	cmd := &cobra.Command{
		Use:   "doctor [FILE]",
		Short: "Listen to an exercise, and say what would keep Opfor from playing in it",
		Long: `Listen to the network, or read a capture, and name what is wrong: silence, another exercise ID or version, clashing IDs,
clock skew and unknown types. With a scenario it also finds entities that are elsewhere, floating or buried.
Give it the flags that the run will have. It sends nothing, and exits with 1 if it finds anything.`,
		Example: `  opfor dis doctor --dis 10.1.1.255:3000 --scenario ridge.yaml
  opfor dis doctor convoy.pcap`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			played, err := flags.load(cmd)
			if err != nil {
				return err
			}
			patient := doctor.Patient{Options: flags.Options}
			if played != nil {
				patient.Catalog, patient.Terrain = played.Catalog, played.Terrain
			}
			var report *doctor.Report
			if len(args) == 1 {
				err = withCapture(cmd, args[0], func(packets traffic) (err error) {
					report, err = doctor.Read(patient, packets)
					return err
				})
			} else {
				cmd.PrintErrf("Listening on %s for %v.\n", cmp.Or(flags.Listen, flags.Address), time.Duration(period))
				report, err = doctor.Listen(cmd.Context(), patient, time.Duration(period))
			}
			if err != nil {
				return err
			}
			if flags.json {
				err = printJSON(cmd.OutOrStdout(), report)
			} else {
				printExamination(cmd.OutOrStdout(), report)
			}
			switch {
			case err != nil || len(report.Findings) == 0:
				return err
			case len(report.Findings) == 1:
				return errors.New("1 problem")
			}
			return fmt.Errorf("%d problems", len(report.Findings))
		},
	}
	flags.register(cmd)
	cmd.Flags().Var(&period, "for", "listen for this long")
	cmd.Flags().StringVar(&flags.Listen, "dis-listen", "", "hear DIS on `HOST:PORT`; by default on the port of --dis")
	cmd.Flags().Uint8Var(&flags.Version, "dis-version", dis.DefaultVersion, "the DIS version that we will write, `6|7`")
	cmd.Flags().Uint16Var(&flags.Site, "site", dis.DefaultSite, "our DIS site number, `N`")
	cmd.Flags().Uint16Var(&flags.Application, "application", 0, "our DIS application number, `N`")
	return cmd
}

func printExamination(w io.Writer, report *doctor.Report) {
	peers := newListing(w)
	for _, p := range report.Peers {
		peers.row(p.String(), "exercise %d, version %d, %s entities, %s PDUs", p.Exercise, p.Version, count(p.Entities), count(p.PDUs))
	}
	if len(report.Peers) > 0 {
		fmt.Fprintln(w, "Heard:")
	}
	peers.Flush()
	for _, f := range report.Findings {
		fmt.Fprintf(w, "%s: %s\n  Remedy: %s\n", f.Kind, f.Problem, f.Remedy)
	}
	if len(report.Findings) == 0 {
		fmt.Fprintln(w, "Nothing is wrong.")
	}
}
