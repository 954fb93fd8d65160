package ui

import (
	"image/color"

	"codeberg.org/go-fonts/liberation/liberationmonobold"
	"codeberg.org/go-fonts/liberation/liberationmonoregular"
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// look is Fyne's theme, made compact enough for a laptop, and light or dark as chosen.
type look struct {
	fyne.Theme
	choice string
}

// The choices. With neither, the system decides.
const (
	light = "light"
	dark  = "dark"
)

func newLook(choice string) look { return look{theme.DefaultTheme(), choice} }

func (l look) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	switch l.choice {
	case light:
		variant = theme.VariantLight
	case dark:
		variant = theme.VariantDark
	}
	// Fyne's own are too faint to read, or too bright on white.
	switch inks := [2]color.NRGBA{}; name {
	case theme.ColorNameDisabled:
		inks[theme.VariantDark], inks[theme.VariantLight] = color.NRGBA{0x7c, 0x7f, 0x88, 0xff}, color.NRGBA{0x9a, 0x9d, 0xa3, 0xff}
		return inks[variant%2]
	case theme.ColorNamePlaceHolder:
		inks[theme.VariantDark], inks[theme.VariantLight] = color.NRGBA{0xa0, 0xa4, 0xac, 0xff}, color.NRGBA{0x78, 0x7c, 0x84, 0xff}
		return inks[variant%2]
	case theme.ColorNameInputBorder:
		inks[theme.VariantDark], inks[theme.VariantLight] = color.NRGBA{0x48, 0x4b, 0x54, 0xff}, color.NRGBA{0xd0, 0xd2, 0xd6, 0xff}
		return inks[variant%2]
	case theme.ColorNameSeparator:
		if variant == theme.VariantDark {
			return color.NRGBA{0x30, 0x32, 0x38, 0xff}
		}
	case theme.ColorNameForeground:
		if variant == theme.VariantLight {
			return color.NRGBA{0x24, 0x27, 0x2c, 0xff}
		}
	case theme.ColorNameWarning:
		if variant == theme.VariantLight {
			return color.NRGBA{0xc4, 0x6a, 0x00, 0xff}
		}
	case theme.ColorNameSuccess:
		return color.NRGBA{0x2e, 0x9e, 0x4f, 0xff}
	case theme.ColorNameForegroundOnSuccess, theme.ColorNameForegroundOnPrimary, theme.ColorNameForegroundOnError:
		return color.White
	}
	return l.Theme.Color(name, variant)
}

// Fyne draws the underscores of its own monospaced font below the line, where they are cut off.
var (
	mono     = fyne.NewStaticResource("LiberationMono-Regular.ttf", liberationmonoregular.TTF)
	monoBold = fyne.NewStaticResource("LiberationMono-Bold.ttf", liberationmonobold.TTF)
)

func (l look) Font(style fyne.TextStyle) fyne.Resource {
	switch {
	case style.Monospace && style.Bold:
		return monoBold
	case style.Monospace:
		return mono
	default:
		return l.Theme.Font(style)
	}
}

// Icon gives trees the small triangles that the order of battle has when authoring, in place of long arrows.
func (l look) Icon(name fyne.ThemeIconName) fyne.Resource {
	switch name {
	case theme.IconNameMoveDown:
		name = theme.IconNameArrowDropDown
	case theme.IconNameMoveUp:
		name = theme.IconNameArrowDropUp
	case theme.IconNameNavigateNext:
		name = theme.IconNameMenuExpand
	}
	return l.Theme.Icon(name)
}

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText: 13, theme.SizeNameSubHeadingText: 16, theme.SizeNameInlineIcon: 18,
	theme.SizeNamePadding: 3, theme.SizeNameInnerPadding: 6, theme.SizeNameLineSpacing: 2,
}

func (l look) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return l.Theme.Size(name)
}
