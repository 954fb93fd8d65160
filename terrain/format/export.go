package format

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/format/internal/elevation"
	"github.com/opfor/opfor/terrain/format/internal/feature"
	"github.com/opfor/opfor/terrain/format/save"
)

// Export writes the ground into a new or empty folder, and returns the files' paths: a GeoTIFF of each grid on its own posts,
// and features.geojson. Loading the folder gives the same ground.
func Export(source terrain.Source, folder string) (paths []string, err error) {
	// Files left there from other ground would be loaded as part of this.
	if entries, _ := os.ReadDir(folder); len(entries) > 0 {
		return nil, fmt.Errorf("%s: the folder is not empty; name a new one", folder)
	}
	write := func(name string, data []byte) error {
		path := filepath.Join(folder, name)
		paths = append(paths, path)
		return save.Bytes(path, data)
	}
	for i, g := range source.Grids {
		name := "elevation.tif"
		if len(source.Grids) > 1 {
			name = fmt.Sprintf("elevation-%0*d.tif", len(strconv.Itoa(len(source.Grids))), i+1)
		}
		if err := write(name, elevation.EncodeGeoTIFF(g)); err != nil {
			return nil, err
		}
	}
	if len(source.Features) > 0 {
		text, err := json.Marshal(feature.Collection(source.Features))
		if err == nil {
			err = write("features.geojson", append(text, '\n'))
		}
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}
