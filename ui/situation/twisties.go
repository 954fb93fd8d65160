package situation

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
)

// twisties is the theme in use, with small triangles in place of a tree's long arrows.
type twisties struct{}

func withTwisties(tree fyne.CanvasObject) fyne.CanvasObject {
	return container.NewThemeOverride(tree, twisties{})
}

func (twisties) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	return theme.Color(name)
}
func (twisties) Font(style fyne.TextStyle) fyne.Resource { return theme.Font(style) }
func (twisties) Size(name fyne.ThemeSizeName) float32    { return theme.Size(name) }

func (twisties) Icon(name fyne.ThemeIconName) fyne.Resource {
	switch name {
	case theme.IconNameMoveDown:
		return theme.MenuDropDownIcon()
	case theme.IconNameNavigateNext:
		return theme.MenuExpandIcon()
	default:
		return theme.Icon(name)
	}
}
