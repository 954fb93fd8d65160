package exercise

import (
	"fmt"
	"math"

	"github.com/fxamacker/cbor/v2"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/umpire"
)

// Input is something that reaches a simulation from outside, as plain data. Within one step the world takes the commands, then
// the umpire the triggers, then behaviour its inputs. What makes no sense is refused with an Alert.
type Input struct {
	Commands Commands         `cbor:",omitempty"`
	Triggers []TriggerOrder   `cbor:",omitempty"`
	Behavior []behavior.Input `cbor:",omitempty"`

	// Note says what the controller did, and becomes an Intervention of Unit. News from the network has none.
	Note string     `cbor:",omitempty"`
	Unit cgf.UnitID `cbor:",omitempty"`
}

// TriggerOrder is the controller's word on one of the scenario's triggers.
type TriggerOrder struct {
	Name   string
	Action TriggerAction
}

// TriggerAction says what to do with a trigger.
type TriggerAction uint8

// The actions.
const (
	Fire    TriggerAction = iota // now, whatever its condition
	Hold                         // keep it from firing by itself
	Release                      // end the hold
)

func (o TriggerOrder) give(u *umpire.Umpire) error {
	if o.Action == Fire {
		return u.Fire(o.Name)
	}
	return u.Hold(o.Name, o.Action == Hold)
}

// Commands are commands that keep their types in CBOR.
type Commands []cgf.Command

// MarshalCBOR encodes them as the world does.
func (c Commands) MarshalCBOR() ([]byte, error) { return cgf.EncodeCommands(c) }

// UnmarshalCBOR reads what MarshalCBOR wrote.
func (c *Commands) UnmarshalCBOR(data []byte) (err error) {
	*c, err = cgf.DecodeCommands(data)
	return err
}

// decoder takes all that the encoder can write: any number of items, and whatever bytes users typed. Its options are constants
// within the library's bounds, so it cannot fail.
var decoder, _ = cbor.DecOptions{MaxArrayElements: math.MaxInt32, MaxNestedLevels: 256, UTF8: cbor.UTF8DecodeInvalid}.DecMode()

func (in *Input) encode() ([]byte, error) { return cbor.Marshal(in) }

func decodeInput(data []byte) (in Input, err error) {
	if err := decoder.Unmarshal(data, &in); err != nil {
		return in, fmt.Errorf("this build cannot read a recorded input: %w", err)
	}
	return in, nil
}
