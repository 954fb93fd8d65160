package dis

import (
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/federate"
)

// The bits of an entity's appearance. Their meaning depends on its kind and domain.
const (
	// Of everything.
	moderateDamage = 2 << 3
	destroyed      = 3 << 3
	frozen         = 1 << 21
	deactivated    = 1 << 23

	// Of platforms.
	mobilityKill = 1 << 1
	smokePlume   = 1 << 5
	engineSmoke  = 2 << 5
	dustShift    = 7
	flaming      = 1 << 15
	powerOn      = 1 << 22

	// Of land platforms.
	firepowerKill    = 1 << 2
	vehicleConcealed = 1 << 19

	// Of munitions.
	launchFlash = 1 << 16

	// Of life forms.
	stanceShift      = 16
	weaponDeployed   = 2 << 24
	soldierConcealed = 1 << 30
)

// The bits of an entity's capabilities.
const (
	givesAmmunition = 1 << 0
	givesFuel       = 1 << 1
	givesRepair     = 1 << 3
)

func bitIf(condition bool, bits uint32) uint32 {
	if condition {
		return bits
	}
	return 0
}

// appearance returns the bits that show a state.
func appearance(s *federate.State) uint32 {
	dead := s.Damage == cgf.Destroyed
	bits := bitIf(s.Frozen, frozen) | bitIf(s.Gone, deactivated) | bitIf(s.Damage != cgf.Intact, moderateDamage) | bitIf(dead, destroyed)
	if s.Type.Kind == federate.KindLifeForm {
		return bits | s.Stance()<<stanceShift | bitIf(!dead, weaponDeployed) | bitIf(s.Concealed(), soldierConcealed)
	}
	if s.Type.Kind == federate.KindMunition {
		return bits | bitIf(!dead, powerOn|launchFlash)
	}
	bits |= bitIf(!s.Damage.Moves(), mobilityKill|engineSmoke) | bitIf(dead, smokePlume|flaming) | bitIf(!dead, powerOn) | uint32(s.Dust)<<dustShift
	if s.Type.Domain == federate.DomainLand {
		bits |= bitIf(!s.Damage.Fires(), firepowerKill) | bitIf(s.Concealed(), vehicleConcealed)
	}
	return bits
}

// readAppearance sets those parts of a state that its appearance gives. The state's type must be set.
func readAppearance(s *federate.State, bits uint32) {
	s.Frozen, s.Gone, s.Damage, s.Posture = bits&frozen != 0, bits&deactivated != 0, cgf.Intact, cgf.Upright
	if s.Type.Kind == federate.KindLifeForm {
		s.SetPosture(bits>>stanceShift&0xF, bits&soldierConcealed != 0)
	} else {
		land := s.Type.Domain == federate.DomainLand
		if bits&mobilityKill != 0 {
			s.Damage |= cgf.MobilityKill
		}
		if land && bits&firepowerKill != 0 {
			s.Damage |= cgf.FirepowerKill
		}
		s.SetPosture(0, bits&vehicleConcealed != 0)
	}
	if bits&destroyed == destroyed {
		s.Damage = cgf.Destroyed
	}
}
