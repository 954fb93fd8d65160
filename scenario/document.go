package scenario

import (
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/cgf/strict"
	"github.com/opfor/opfor/terrain"
)

// Format is the version of the scenario file that this release reads.
const Format = 1

// Document is a scenario as it is written. A position in it is coordinates in any notation, or the name of a graphic.
type Document struct {
	strict.Origin
	Format      uint16                       `yaml:"format" help:"the version of this file's format: 1"`
	Name        string                       `yaml:"name" help:"by default, the file's name"`
	Description string                       `yaml:"description" help:"what the exercise is about"`
	Seed        uint64                       `yaml:"seed" help:"the same seed gives the same run"`
	Duration    quantity.Period              `yaml:"duration" help:"when the exercise ends; by default it has no limit"`
	Tick        quantity.Period              `yaml:"tick" help:"the length of a step; 0.1s by default"`
	Start       strict.Text                  `yaml:"start" help:"the date and time, which set the sun; by default daylight lasts"`
	Weather     WeatherEntry                 `yaml:"weather"`
	Terrain     TerrainEntry                 `yaml:"terrain,required"`
	Catalog     []strict.Later[catalog.File] `yaml:"catalog" help:"additions and changes to the catalogue, or files that hold them"`
	Graphics    []GraphicEntry               `yaml:"graphics" help:"named points, lines and areas"`
	Obstacles   []ObstacleEntry              `yaml:"obstacles" help:"minefields and barriers"`
	Sides       []SideEntry                  `yaml:"sides,required"`
	Triggers    []TriggerEntry               `yaml:"triggers" help:"what happens when"`
	Objectives  []ObjectiveEntry             `yaml:"objectives" help:"what decides who won"`
}

// WeatherEntry is the weather, or a change in it.
type WeatherEntry struct {
	strict.Origin
	Visibility *quantity.Metres   `yaml:"visibility" help:"how far the eye can see; by default there is no limit"`
	Rain       *quantity.Fraction `yaml:"rain" help:"100% is a downpour"`
	Wind       *WindEntry         `yaml:"wind" help:"it carries smoke"`
}

// WindEntry is the wind.
type WindEntry struct {
	From  quantity.Direction       `yaml:"from,required" help:"where it blows from, in degrees from true north"`
	Speed quantity.MetresPerSecond `yaml:"speed,required"`
}

// TerrainEntry says where the ground comes from.
type TerrainEntry struct {
	strict.Origin
	Elevation []strict.Text    `yaml:"elevation" help:"files or folders; the finest wins where they overlap"`
	Generate  *GenerateEntry   `yaml:"generate" help:"made-up ground, in place of elevation files"`
	Features  []FeatureEntry   `yaml:"features" help:"map files or folders, and the scenario's own features"`
	Area      []strict.Text    `yaml:"area" help:"the play area: two opposite corners, or a graphic"`
	Margin    *quantity.Metres `yaml:"margin" help:"of the play area, round every position in the scenario; 5 km by default"`
}

// GenerateEntry chooses made-up ground.
type GenerateEntry struct {
	strict.Origin
	Center strict.Text     `yaml:"center" help:"by default, the middle of the units and graphics"`
	Size   quantity.Metres `yaml:"size" help:"of a side; by default, enough for the play area"`
	Seed   uint64          `yaml:"seed" help:"the same seed gives the same ground"`
	Flat   bool            `yaml:"flat" help:"a bare plain at sea level"`
	Coast  bool            `yaml:"coast" help:"sea to the east"`
}

// FeatureEntry is a file of features, or one feature drawn in the scenario.
type FeatureEntry struct {
	strict.Origin
	File string        `yaml:"file,short" help:"an OSM, GeoJSON or shape file, or a folder"`
	Kind *terrain.Kind `yaml:"kind" help:"what is drawn, or what a file with no telling attributes holds"`
	Name string        `yaml:"name"`
	Outline
	Class  *terrain.RoadClass `yaml:"class" help:"of a road; minor by default"`
	Bridge bool               `yaml:"bridge" help:"the road is a bridge"`
	Ford   bool               `yaml:"ford" help:"the road is a ford"`
	Width  quantity.Metres    `yaml:"width" help:"of a point or line"`
	Height quantity.Metres    `yaml:"height" help:"of a wood or building"`
}

// Outline is one of a point, a line and an area.
type Outline struct {
	Point strict.Text   `yaml:"point" help:"a position"`
	Path  []strict.Text `yaml:"line" help:"two or more positions"`
	Area  []strict.Text `yaml:"area" help:"three or more corners"`
}

// GraphicEntry names a place.
type GraphicEntry struct {
	strict.Origin
	Name string `yaml:"name,required"`
	Outline
	Provenance
}

// ObstacleEntry is a minefield or a barrier.
type ObstacleEntry struct {
	strict.Origin
	Name string           `yaml:"name,required"`
	Kind cgf.ObstacleKind `yaml:"kind,required"`
	Outline
	Width   quantity.Metres `yaml:"width" help:"of a line; by default 100 m for a minefield and 10 m for a barrier"`
	Mines   *uint32         `yaml:"mines" help:"how many in all; by default one in every 200 square metres"`
	KnownTo []strict.Text   `yaml:"known_to" help:"the sides that know of it, and go round"`
}

// SideEntry is one party to the exercise.
type SideEntry struct {
	strict.Origin
	Name  string      `yaml:"name,required"`
	Force cgf.Force   `yaml:"force,required" help:"friendly and opposing forces fight each other"`
	Units []UnitEntry `yaml:"units"`
	Settings
}

// UnitEntry is a unit. Under a template, one with the name of the template's subordinate adds to that subordinate.
type UnitEntry struct {
	strict.Origin
	Name string `yaml:"name,required"`
	catalog.Makeup
	At        strict.Text     `yaml:"at" help:"where its leader starts; by default it is laid out with its parent"`
	Units     []UnitEntry     `yaml:"units" help:"its subordinates"`
	Echelon   catalog.Echelon `yaml:"echelon"`
	Markings  []strict.Text   `yaml:"markings" help:"its members' names on the network; by default made from its name"`
	MountedIn strict.Text     `yaml:"mounted_in" help:"the unit whose vehicles it starts aboard"`
	External  *ExternalEntry  `yaml:"external" help:"simulated elsewhere, with its subordinates"`
	Unplaced  bool            `yaml:"unplaced" help:"left out of the exercise, with those below it that have no position"`
	Settings
	Orders
	Provenance
	DIS catalog.EntityType `yaml:"dis" help:"its DIS type in the tool that it came from; kept for export"`
}

// Provenance is what another tool knows a unit or a graphic by. It makes no difference to a run.
type Provenance struct {
	Identity string `yaml:"id" help:"its identity in the file that it was imported from"`
	Symbol   string `yaml:"symbol" help:"its 15-letter or 20-digit symbol code in that file; kept for export"`
}

// ExternalEntry says how an external unit's simulators are known.
type ExternalEntry struct {
	strict.Origin
	Enabled     *bool         `yaml:"enabled,short" help:"false for a subordinate that is simulated here after all"`
	Markings    []strict.Text `yaml:"markings" help:"one for each member"`
	Site        uint16        `yaml:"site" help:"of the simulator whose entities are the members"`
	Application uint16        `yaml:"application" help:"of that simulator"`
}

// Orders is what a unit is told to do: a doctrine or a plan.
type Orders struct {
	Doctrine strict.Text                  `yaml:"doctrine" help:"a library name, or a path ending in .lua"`
	Params   strict.Later[map[string]any] `yaml:"params" help:"the doctrine's parameters"`
	Plan     strict.Later[[]any]          `yaml:"plan" help:"steps to take, in order"`
}

// TriggerEntry is something that happens once, when a condition holds.
type TriggerEntry struct {
	strict.Origin
	Name   string          `yaml:"name,required"`
	When   *ConditionEntry `yaml:"when"`
	Manual bool            `yaml:"manual" help:"it has no condition, and waits for the controller's word"`
	Delay  quantity.Period `yaml:"delay" help:"from the condition to the actions"`
	Then   []ActionEntry   `yaml:"then,required"`
}

// ConditionEntry is a test of the truth. Where it has several tests, all must hold.
type ConditionEntry struct {
	strict.Origin
	Time    *quantity.Period   `yaml:"time,short" help:"so long has passed since the start"`
	Unit    strict.Text        `yaml:"unit" help:"the unit or side that crosses, enters, holds or has losses"`
	Crosses []strict.Text      `yaml:"crosses" help:"a line that it has crossed"`
	Enters  []strict.Text      `yaml:"enters" help:"an area that it is in"`
	Holds   []strict.Text      `yaml:"holds" help:"an area that it is in, with no enemy there"`
	Count   *uint32            `yaml:"count" help:"how many of its entities must; 1 by default"`
	Losses  *quantity.Fraction `yaml:"losses" help:"at least this share of it is destroyed"`
	Signal  strict.Text        `yaml:"signal" help:"this signal has been sent"`
	After   strict.Text        `yaml:"after" help:"this trigger has fired"`
	All     []ConditionEntry   `yaml:"all" help:"every one of these holds"`
	Any     []ConditionEntry   `yaml:"any" help:"one of these holds"`
	For     quantity.Period    `yaml:"for" help:"how long it must hold without a break"`
}

// ActionEntry is one thing that a trigger does.
type ActionEntry struct {
	strict.Origin
	Order     *OrderEntry   `yaml:"order" help:"gives a unit a doctrine or a plan"`
	Signal    *SignalEntry  `yaml:"signal" help:"sends a signal, which doctrines and plans can wait for"`
	Reinforce strict.Text   `yaml:"reinforce" help:"puts a reserve on the map"`
	Weather   *WeatherEntry `yaml:"weather" help:"changes those parts of the weather that it gives"`
	Message   string        `yaml:"message" help:"alerts the controller"`
	End       *EndEntry     `yaml:"end" help:"ends the exercise"`
}

// OrderEntry gives a unit new orders.
type OrderEntry struct {
	strict.Origin
	Unit strict.Text `yaml:"unit,required"`
	Orders
}

// SignalEntry sends a signal.
type SignalEntry struct {
	Name strict.Text `yaml:"name,required,short"`
	To   strict.Text `yaml:"to" help:"a unit, with its subordinates, or a side; by default everyone"`
}

// EndEntry ends the exercise.
type EndEntry struct {
	Reason string      `yaml:"reason,short" help:"in plain words"`
	Winner strict.Text `yaml:"winner" help:"a side; by default the objectives decide"`
}

// ObjectiveEntry is something that a side sets out to bring about or to prevent.
type ObjectiveEntry struct {
	strict.Origin
	Name     string          `yaml:"name,required"`
	Side     strict.Text     `yaml:"side,required"`
	Achieve  *ConditionEntry `yaml:"achieve" help:"it is met when this holds"`
	Prevent  *ConditionEntry `yaml:"prevent" help:"it is lost when this holds"`
	By       quantity.Period `yaml:"by" help:"the time at which it is settled otherwise; by default the end"`
	Points   *uint16         `yaml:"points" help:"to the side if it is met, and to the enemy if it is lost; 1 by default"`
	Decisive bool            `yaml:"decisive" help:"once it is settled, so is the exercise"`
}
