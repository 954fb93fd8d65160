package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/overlay"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

func newTerrainRouteCommand() *cobra.Command {
	var (
		from, to string
		threats  []string
		request  route.Request
		margin   = lengthFlag(10e3)
	)
	cmd := &cobra.Command{
		Use:   "route FILE... --from POS --to POS",
		Short: "Find a route, as a unit would",
		Example: "  opfor terrain route training-area/ --from '49.99, 11.50' --to '50.03, 11.59' --mobility wheeled --mode road -o route.png\n" +
			"  opfor terrain route ridge.yaml --from 'RP 1' --to '50.03, 11.59' --mode concealed --threat '50.02, 11.55'",
	}
	q := newInquiry(cmd, func(q *inquiry) error {
		if len(threats) > 0 && !cmd.Flags().Changed("mode") {
			request.Mode = route.Concealed
		}
		if (request.Mode == route.Concealed) != (len(threats) > 0) {
			return usagef("--mode concealed and --threat POS go together")
		}
		t, points, err := q.open(float64(margin), append([]string{from, to}, threats...)...)
		if err != nil {
			return err
		}
		request.From, request.To, request.Threats = points[0], points[1], points[2:]
		found, err := route.NewPlanner(t).Find(request)
		if err != nil {
			return err
		}
		result := describeRoute(t, found)
		marks := []overlay.Mark{
			{Line: found.Line, Ink: markInk, Properties: map[string]any{"name": "route", "length": result.Length, "mobility": request.Mobility, "mode": request.Mode}},
			dot(request.From, markInk, "from"), dot(request.To, markInk, "to"),
		}
		for _, threat := range request.Threats {
			marks = append(marks, dot(threat, threatInk, "threat"))
		}
		if err := q.save(t, overlay.Overlay{Bounds: boxAround(append(points, found.Line...), 300), Marks: marks}); err != nil {
			return err
		}
		return q.answer(result, fmt.Sprintf("%.2f km, %.2f km of it on roads, climbing %.0f m; as slow as %.2f km of good road",
			result.Length/1000, result.OnRoad/1000, result.Climb, result.Cost/1000))
	}).withOverlay()
	q.positionFlag(&from, "from", "the `POS` to start at")
	q.positionFlag(&to, "to", "the `POS` to reach")
	cmd.Flags().TextVar(&request.Mobility, "mobility", terrain.Tracked, "the `CLASS`: foot, wheeled, tracked, amphibious or ship")
	cmd.Flags().TextVar(&request.Mode, "mode", route.Fastest, "the `MODE`: fastest, road or concealed")
	cmd.Flags().StringArrayVar(&threats, "threat", nil, "a `POS` to stay out of sight of; may be repeated")
	cmd.Flags().Var(&margin, "margin", "how far beyond its ends a route may stray, on files")
	return cmd
}

// routeInfo is in metres.
type routeInfo struct {
	Length float64         `json:"length"`
	OnRoad float64         `json:"on_road"`
	Climb  float64         `json:"climb"`
	Cost   float64         `json:"cost"` // what could be driven at road speed in the same time
	Points []namedPosition `json:"points"`
}

func describeRoute(t *terrain.Terrain, r route.Route) routeInfo {
	const stride = 20 // metres between the heights that the climb is summed over
	var onRoad, climb float64
	height := t.Ground(r.Line[0]).Height
	for i, isRoad := range r.OnRoad {
		leg := r.Line[i : i+2]
		if isRoad {
			onRoad += leg.Length()
		}
		for step, steps := 1, int(leg.Length()/stride)+1; step <= steps; step++ {
			next := t.Footing(geo.Raised(geo.Lerp(leg[0], leg[1], float64(step)/float64(steps)), height), new(terrain.Foothold)).Height
			climb, height = climb+max(next-height, 0), next
		}
	}
	info := routeInfo{Length: rounded(r.Line.Length(), 1), OnRoad: rounded(onRoad, 1), Climb: rounded(climb, 1), Cost: rounded(r.Cost, 1)}
	for _, p := range r.Line {
		info.Points = append(info.Points, namePosition(t.Map().Unproject(p)))
	}
	return info
}
