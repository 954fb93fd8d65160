package crs

import (
	"errors"
	"fmt"
)

// Advise adds to an error the GDAL command, a tool and its arguments, that converts the file.
func Advise(err error, tool, arguments string) error {
	if errors.As(err, new(Missing)) {
		return fmt.Errorf("%w; put its EPSG code for CODE, and use the file that this makes instead:\n  %s -s_srs EPSG:CODE %s", err, tool, arguments)
	}
	return fmt.Errorf("%w; use the file that this makes instead:\n  %s %s", err, tool, arguments)
}
