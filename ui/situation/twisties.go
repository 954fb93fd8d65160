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

func inUse() fyne.Theme { return fyne.CurrentApp().Settings().Theme() }

func (twisties) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	return inUse().Color(name, variant)
}
func (twisties) Font(style fyne.TextStyle) fyne.Resource { return inUse().Font(style) }
func (twisties) Size(name fyne.ThemeSizeName) float32    { return inUse().Size(name) }

func (twisties) Icon(name fyne.ThemeIconName) fyne.Resource {
	switch name {
	case theme.IconNameMoveDown:
		return inUse().Icon(theme.IconNameArrowDropDown)
	case theme.IconNameNavigateNext:
		return inUse().Icon(theme.IconNameMenuExpand)
	default:
		return inUse().Icon(name)
	}
}
