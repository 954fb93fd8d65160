package recording

import (
	"encoding/json"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf"
)

// scene is the part of a frame that seldom changes.
type scene struct {
	weather   cgf.Weather
	obstacles []cgf.Obstacle
}

// next returns the scene of a frame: s itself if nothing has changed.
func (s *scene) next(f *cgf.Frame) *scene {
	if s != nil && s.weather == f.Weather && reflect.DeepEqual(s.obstacles, f.Obstacles) {
		return s
	}
	return &scene{f.Weather, slices.Clone(f.Obstacles)}
}

// storedScene fixes the names in the file, whatever becomes of the world's types.
type storedScene struct {
	Visibility float64          `json:"visibility"`
	Rain       float64          `json:"rain"`
	Wind       [2]float64       `json:"wind"`
	Obstacles  []storedObstacle `json:"obstacles,omitempty"`
}

type storedObstacle struct {
	Name    string         `json:"name"`
	Kind    string         `json:"kind"`
	Parts   [][][2]float64 `json:"parts"`
	Density float64        `json:"density"`
	KnownTo []string       `json:"known_to,omitempty"`
}

func (s *scene) encode() ([]byte, error) {
	w := s.weather
	stored := storedScene{Visibility: w.Visibility, Rain: w.Rain, Wind: [2]float64{w.Wind.X, w.Wind.Y}}
	for _, o := range s.obstacles {
		obstacle := storedObstacle{Name: o.Name, Kind: o.Kind.String(), Density: o.Density}
		for _, part := range o.Parts {
			obstacle.Parts = append(obstacle.Parts, pairs(part))
		}
		for force, known := range o.Known {
			if known {
				obstacle.KnownTo = append(obstacle.KnownTo, cgf.Force(force).String())
			}
		}
		stored.Obstacles = append(stored.Obstacles, obstacle)
	}
	return json.Marshal(stored)
}

func decodeScene(data []byte) (*scene, error) {
	var stored storedScene
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	s := &scene{weather: cgf.Weather{Visibility: stored.Visibility, Rain: stored.Rain, Wind: r2.Vec{X: stored.Wind[0], Y: stored.Wind[1]}}}
	for _, o := range stored.Obstacles {
		obstacle := cgf.Obstacle{Name: o.Name, Kind: cgf.ObstacleKind(max(slices.Index(cgf.ObstacleKinds, o.Kind), 0)), Density: o.Density}
		for _, part := range o.Parts {
			obstacle.Parts = append(obstacle.Parts, unpair(part))
		}
		for force := range obstacle.Known {
			obstacle.Known[force] = slices.Contains(o.KnownTo, cgf.Force(force).String())
		}
		s.obstacles = append(s.obstacles, obstacle)
	}
	return s, nil
}
