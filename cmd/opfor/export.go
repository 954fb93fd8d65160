package main

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/opfor/opfor/scenario/recording"
	"github.com/opfor/opfor/scenario/review"
)

func init() { commands = append(commands, newExportCommand) }

func newExportCommand() *cobra.Command {
	var options review.ExportOptions
	var what, format, output string
	var attempt int
	cmd := &cobra.Command{
		Use:   "export RECORDING|SCENARIO",
		Short: "Write a recording's events or tracks, or a force as MSDL, for other tools",
		Example: `  opfor export ridge.opfor --what events --format csv -o events.csv
  opfor export ridge.opfor --what tracks --every 5s -o tracks.kml
  opfor export ridge.opfor -o ridge.pcap
  opfor export ridge.yaml -o start.xml
  opfor export ridge.opfor --format msdl -o end.xml`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if strings.EqualFold(format, "msdl") || format == "" && hasExtension(output, ".xml", ".msdl") {
				return exportMSDL(cmd, args[0], output, attempt, options.Until)
			}
			if err := review.Subjects.Parse([]byte(what), &options.What); err != nil {
				return usagef("--what: %w", err)
			}
			if extension := strings.TrimPrefix(filepath.Ext(output), "."); format == "" && extension != "" {
				if review.Formats.Parse([]byte(extension), &options.Format) != nil {
					return usagef("cannot tell the format from the name %s; add --format %s", output, strings.Join(review.Formats, "|"))
				}
			} else if format != "" {
				if err := review.Formats.Parse([]byte(format), &options.Format); err != nil {
					return usagef("--format: %w", err)
				}
			}
			if cmd.Flags().Changed("until") && options.Until <= options.From {
				return usagef("--until must come after --from, or after the start")
			}
			if options.Format == review.PCAP && output == "" && term.IsTerminal(int(os.Stdout.Fd())) {
				return usagef("a capture is not text; add -o FILE.pcap")
			}
			return withAttempt(cmd, args[0], attempt, func(a *recording.Attempt) error {
				return save(cmd, output, func(w io.Writer) error { return review.Export(cmd.Context(), w, a, options) })
			})
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&what, "what", "events", "`events|tracks`; a pcap has both")
	flags.StringVar(&format, "format", "", "`csv|jsonl|geojson|kml|pcap|msdl` (default by the name of the file, or csv)")
	flags.StringVarP(&output, "output", "o", "", "the `FILE` to write (default standard output)")
	flags.Var((*timeFlag)(&options.From), "from", "leave out what came before, such as 2m")
	flags.Var((*timeFlag)(&options.Until), "until", "leave out what came after")
	flags.Var((*timeFlag)(&options.Every), "every", "between the points of a track (default 0.5s, as recorded)")
	attemptFlag(cmd, &attempt)
	return cmd
}
