package main

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/interchange"
	"github.com/opfor/opfor/scenario/recording"
)

func hasExtension(file string, extensions ...string) bool {
	for _, extension := range extensions {
		if strings.EqualFold(filepath.Ext(file), extension) {
			return true
		}
	}
	return false
}

// exportMSDL writes a scenario's force as it starts, or a recording's as it is at a time, by default its end.
func exportMSDL(cmd *cobra.Command, file, output string, attempt int, until time.Duration) error {
	for _, flag := range []string{"what", "from", "every"} {
		if cmd.Flags().Changed(flag) {
			return usagef("--%s is not for MSDL, which holds the force at one moment", flag)
		}
	}
	if hasExtension(output, ".yaml", ".yml") {
		return usagef("MSDL is XML; give -o a name that ends in .xml")
	}
	if hasExtension(file, ".yaml", ".yml") {
		if cmd.Flags().Changed("until") || attempt != 0 {
			return usagef("--until and --attempt are for a recording")
		}
		force, err := interchange.ExportScenario(file)
		if err != nil {
			return err
		}
		return save(cmd, output, force.WriteMSDL)
	}
	return withAttempt(cmd, file, attempt, func(a *recording.Attempt) error {
		if !cmd.Flags().Changed("until") {
			until = a.Recording().Time(a.End)
		}
		force, err := interchange.ExportRun(a, until)
		if err != nil {
			return err
		}
		return save(cmd, output, force.WriteMSDL)
	})
}
