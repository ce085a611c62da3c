// Package kit is the app's look: its theme, and the small widgets and layouts
// that every view is made of.
package kit

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Color names a colour that follows the light or dark theme.
type Color = fyne.ThemeColorName

// The app's colours.
const (
	Clear        Color = "clear"
	Page               = theme.ColorNameBackground
	Bar          Color = "bar"
	Card         Color = "card"
	Stage        Color = "stage"
	Line               = theme.ColorNameSeparator
	Ink                = theme.ColorNameForeground
	Muted        Color = "muted"
	Accent       Color = "accent"
	AccentWash   Color = "accentWash"
	Good               = theme.ColorNameSuccess
	Warning            = theme.ColorNameWarning
	WarningWash  Color = "warningWash"
	Bad                = theme.ColorNameError
	BadWash      Color = "badWash"
	control            = theme.ColorNameButton
	controlHover Color = "controlHover"
	primaryHover Color = "primaryHover"
)

// palette holds 0xRRGGBBAA for the dark and the light theme.
var palette = map[Color][2]uint32{
	Clear:        {0, 0},
	Page:         {0x16181dff, 0xf3f4f7ff},
	Bar:          {0x1c1e26ff, 0xffffffff},
	Card:         {0x1d2029ff, 0xffffffff},
	Stage:        {0x0f1115ff, 0xffffffff},
	Line:         {0x2b2e3aff, 0xdcdfe6ff},
	Ink:          {0xe8eaf0ff, 0x1b1e26ff},
	Muted:        {0x9398a8ff, 0x5f6575ff},
	Accent:       {0x6aa5ffff, 0x2563ebff},
	AccentWash:   {0x3b82f630, 0x2563eb1c},
	Good:         {0x52c48aff, 0x16935aff},
	Warning:      {0xf0b45aff, 0x9a5b00ff},
	WarningWash:  {0x33291aff, 0xfff4dfff},
	Bad:          {0xff8585ff, 0xc42b2bff},
	BadWash:      {0x351d22ff, 0xfdececff},
	control:      {0x2b2e3bff, 0xe6e8eeff},
	controlHover: {0x373b4bff, 0xd9dce5ff},
	primaryHover: {0x4385f5ff, 0x3b76f0ff},

	theme.ColorNamePrimary:             {0x3174e8ff, 0x2563ebff},
	theme.ColorNameForegroundOnPrimary: {0xffffffff, 0xffffffff},
	theme.ColorNameDisabled:            {0x626776ff, 0xa2a7b4ff},
	theme.ColorNamePlaceHolder:         {0x757a8aff, 0x868c9bff},
	theme.ColorNameInputBackground:     {0x12141aff, 0xffffffff},
	theme.ColorNameInputBorder:         {0x373b4bff, 0xc9cdd8ff},
	theme.ColorNameMenuBackground:      {0x252834ff, 0xffffffff},
	theme.ColorNameOverlayBackground:   {0x1d2029ff, 0xffffffff},
	theme.ColorNameSelection:           {0x3b82f655, 0x2563eb38},
	theme.ColorNameFocus:               {0x3b82f655, 0x2563eb38},
	theme.ColorNameScrollBar:           {0x9398a877, 0x5f657566},
	theme.ColorNameScrollBarBackground: {0, 0},
}

// Sizes of text.
const (
	sizeBody                     = theme.SizeNameText
	sizeSmall fyne.ThemeSizeName = "smallText"
)

var sizes = map[fyne.ThemeSizeName]float32{
	sizeBody:                      13,
	sizeSmall:                     12,
	theme.SizeNameCaptionText:     11,
	theme.SizeNameSubHeadingText:  16,
	theme.SizeNameHeadingText:     22,
	theme.SizeNameInnerPadding:    5,
	theme.SizeNameLineSpacing:     2,
	theme.SizeNameInlineIcon:      16,
	theme.SizeNameInputRadius:     6,
	theme.SizeNameScrollBar:       9,
	theme.SizeNamePopupRadius:     10,
	theme.SizeNameModalBlurRadius: 0,
}

// Theme returns the app's theme.
func Theme() fyne.Theme { return appTheme{theme.DefaultTheme()} }

type appTheme struct{ fyne.Theme }

func (t appTheme) Color(name Color, variant fyne.ThemeVariant) color.Color {
	pair, own := palette[name]
	if !own {
		return t.Theme.Color(name, variant)
	}
	c := pair[0]
	if variant == theme.VariantLight {
		c = pair[1]
	}
	return color.NRGBA{R: uint8(c >> 24), G: uint8(c >> 16), B: uint8(c >> 8), A: uint8(c)}
}

func (t appTheme) Size(name fyne.ThemeSizeName) float32 {
	if size, own := sizes[name]; own {
		return size
	}
	return t.Theme.Size(name)
}
