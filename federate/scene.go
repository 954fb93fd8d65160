package federate

import (
	"net/netip"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain/geo"
)

// Scene is what a link needs to know about the exercise, besides its frames.
type Scene struct {
	Map     *geo.Map
	Catalog *catalog.Catalog
	Step    time.Duration // the length of a tick

	// Bindings are the external units that are known by their simulator. Those known by marking need none: the roster has it.
	Bindings []Binding
	// LastRemoteShot is what a resumed world's method of that name returns.
	LastRemoteShot cgf.ShotID

	Policy
}

// Binding says that the entities of one application are the members of an external unit.
type Binding struct {
	Unit              cgf.UnitID
	Site, Application uint16
}

// Packet is traffic as it arrived.
type Packet struct {
	Time     time.Time
	From, To netip.AddrPort
	Data     []byte
}
