package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/terrain/format"
)

func newTerrainExportCommand() *cobra.Command {
	var (
		part   terrainPart
		folder string
	)
	cmd := &cobra.Command{
		Use:   "export FILE... -o FOLDER",
		Short: "Write the ground as played, as GeoTIFF and GeoJSON",
		Long: "Write the ground as played into a new folder, for the trainees' simulators: a GeoTIFF of each grid, on its own posts and\n" +
			"with its voids filled, and the features as GeoJSON. Opfor loads that folder back to the same ground.",
		Example: "  opfor terrain export ridge.yaml -o ridge-ground",
	}
	newInquiry(cmd, func(q *inquiry) error {
		if part.at != "" && slices.ContainsFunc(q.paths, isScenario) {
			return usagef("--at is for files: a scenario's ground is exported whole")
		}
		source, _, err := part.load(q)
		if err != nil {
			return err
		}
		paths, err := format.Export(source, folder)
		if err != nil {
			return err
		}
		return q.answer(map[string][]string{"files": paths}, strings.Join(paths, "\n"))
	})
	part.addFlags(cmd)
	cmd.Flags().StringVarP(&folder, "output", "o", "", "the `FOLDER` to write, new or empty")
	_ = cmd.MarkFlagRequired("output") // it fails only for an unknown flag
	return cmd
}
