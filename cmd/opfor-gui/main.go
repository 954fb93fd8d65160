// Opfor-gui is Opfor's window: author a scenario on the map, control its exercise, and play the recording back.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"github.com/spf13/cobra"

	"github.com/opfor/opfor/cmd/internal/release"
	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/scripts"
	"github.com/opfor/opfor/ui"
)

func main() { os.Exit(run(os.Args[1:], func(fyne.Window) {})) }

// run returns the exit status. It calls started on the UI goroutine once the window is up.
func run(args []string, started func(fyne.Window)) int {
	options, network, failure := ui.Options{Release: release.Version}, dis.Options{}, 2
	cmd := &cobra.Command{
		Use:     "opfor-gui [SCENARIO|RECORDING]",
		Short:   "Author a scenario on the map, control its exercise, and play the recording back",
		Version: release.Version,
		Args:    cobra.MaximumNArgs(1),

		SilenceUsage: true, SilenceErrors: true,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				options.Open = args[0]
			}
			if options.Run {
				options.Open = cmp.Or(options.Open, scripts.Demo)
			}
			if !strings.EqualFold(network.Address, "off") {
				if options.Network.DIS = &network; network.Check() != nil {
					return network.Check()
				}
			}
			failure = 1
			return show(options, started)
		},
	}
	cmd.Flags().BoolVar(&options.Run, "run", false, "run the scenario at once; with none, the demo")
	cmd.Flags().StringVar(&network.Address, "dis", dis.DefaultAddress, "send DIS to `HOST:PORT|off`; the default stays on this machine")
	cmd.SetArgs(args)
	if err := cmd.Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "opfor-gui:", err)
		return failure
	}
	return 0
}

func show(options ui.Options, started func(fyne.Window)) error {
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" {
		return errors.New("there is no display, as DISPLAY is not set; `opfor run` needs none")
	}
	const id = "org.opfor.gui"
	app.SetMetadata(fyne.AppMetadata{ID: id, Name: "Opfor", Version: release.Version, Migrations: map[string]bool{"fyneDo": true}})
	toolkit := app.NewWithID(id)
	opfor := ui.New(toolkit, options)
	toolkit.Lifecycle().SetOnStarted(func() {
		opfor.Start()
		started(opfor.Window())
	})
	opfor.Window().ShowAndRun()
	return opfor.Close()
}
