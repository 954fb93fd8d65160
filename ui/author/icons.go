package author

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// drawn returns an icon in the theme's colour, from a path to fill in a square of 24.
func drawn(name, path string) fyne.Resource {
	return theme.NewThemedResource(fyne.NewStaticResource(name+".svg",
		[]byte(`<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24" viewBox="0 0 24 24"><path d="`+path+`"/></svg>`)))
}

var (
	pickIcon      = drawn("pick", "M11 1h2v7h-2zM11 16h2v7h-2zM1 11h7v2H1zM16 11h7v2h-7zM10.5 10.5h3v3h-3z")
	pointIcon     = drawn("point", "M6 3h12v10l-6 9l-6-9zM8 5v7h8V5z")
	routeIcon     = drawn("route", "M2 19l7-10l5 4l3.5-5l-2.5-1.8l7-3.2l-.5 7.8l-2.4-1.7l-4.7 6.7l-5-4l-5.8 8.3z")
	lineIcon      = drawn("line", "M3 17h4v4H3zM17 3h4v4h-4zM4.3 18.3l14-14l1.4 1.4l-14 14z")
	areaIcon      = drawn("area", "M3 8l10-5l9 7l-4 11H5zM5.2 9.1L6.7 19h9.9l3-8.3l-6.8-5.4z")
	minefieldIcon = drawn("minefield", "M1 6h22v12H1zM3 8v8h18V8zM7 9.5l2 2.5l-2 2.5l-2-2.5zM12 9.5l2 2.5l-2 2.5l-2-2.5zM17 9.5l2 2.5l-2 2.5l-2-2.5z")
	terrainIcon   = drawn("terrain", "M1 20L9 5l5 9l3-4l6 10z")
	triggerIcon   = drawn("trigger", "M14 2L5 14h6l-1 8l9-12h-6z")
	objectiveIcon = drawn("objective", "M5 2h2v1h13l-3.5 5L20 13H7v9H5z")
)
