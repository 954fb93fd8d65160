package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/terrain/geo"
)

func init() { commands = append(commands, newGeoCommand) }

func newGeoCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "geo POS",
		Short: "Give a position in degrees, MGRS, UTM and ECEF",
		Long: "Give a position in degrees, MGRS, UTM and ECEF, with the height of sea level (the EGM96 geoid) above the ellipsoid.\n" +
			"The ECEF coordinates are those of the point on the ellipsoid.",
		Example: "  opfor geo 50.012, 11.571\n  opfor geo 32UPA 8274 4174 --json\n  opfor geo -34.9 138.5",
		// A southern latitude or a western longitude would be taken for a flag.
		DisableFlagParsing: true,
		RunE: func(cmd *cobra.Command, args []string) error {
			isFlag := func(arg string) bool { return strings.HasPrefix(arg, "--") || arg == "-h" }
			if err := cmd.Flags().Parse(slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return !isFlag(arg) })); err != nil {
				return usageError{err}
			}
			if cmd.Flags().Changed("help") {
				return cmd.Help()
			}
			words := slices.DeleteFunc(args, isFlag)
			if len(words) == 0 {
				return usagef("give a position, such as 50.012, 11.571")
			}
			p, err := geo.Parse(strings.Join(words, " "))
			if err != nil {
				return usageError{err}
			}
			return printPosition(cmd, p, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	return cmd
}

func printPosition(cmd *cobra.Command, p geo.LatLon, asJSON bool) error {
	e := p.ECEF(0)
	if asJSON {
		return printJSON(cmd.OutOrStdout(), struct {
			namedPosition
			UTM   string     `json:"utm"`
			ECEF  [3]float64 `json:"ecef"`
			Geoid float64    `json:"geoid"`
		}{namePosition(p), p.UTM().String(), [3]float64{rounded(e.X, 3), rounded(e.Y, 3), rounded(e.Z, 3)}, rounded(geo.Geoid(p), 3)})
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "degrees  %v\nDMS      %s\nMGRS     %s\nUTM      %v\nECEF     %.2f, %.2f, %.2f\ngeoid    %+.2f m\n",
		p, p.DMS(), p.MGRS(), p.UTM(), e.X, e.Y, e.Z, geo.Geoid(p))
	return err
}

// namedPosition is a position as JSON gives it.
type namedPosition struct {
	Lat  float64 `json:"lat"`
	Lon  float64 `json:"lon"`
	MGRS string  `json:"mgrs"`
}

func namePosition(p geo.LatLon) namedPosition {
	return namedPosition{rounded(p.Lat, 9), rounded(p.Lon, 9), p.MGRS()}
}

// rounded keeps so many decimals, and makes -0 plain 0.
func rounded(value float64, decimals int) float64 {
	return math.Round(value*math.Pow10(decimals))/math.Pow10(decimals) + 0
}
