package rti

import (
	"fmt"
	"slices"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// A federate's progress through a restore.
const (
	notRestoring   = 0
	restoringState = 4
	restoredState  = 5
)

// A restoring is a restore under way. The federation keeps its present state until every federate has succeeded.
type restoring struct {
	label  string
	state  *state
	roles  map[*federate]*federate // the saved federate that each present one becomes
	status map[*federate]uint32
	failed bool
}

// cast pairs the present federates with saved ones: by name where possible, and otherwise by type.
func cast(present, saved []*federate) (map[*federate]*federate, error) {
	if len(present) != len(saved) {
		return nil, fmt.Errorf("it has %d federates, and %d are joined", len(saved), len(present))
	}
	roles, free := map[*federate]*federate{}, slices.Clone(saved)
	for _, byName := range []bool{true, false} {
		for _, m := range present {
			i := slices.IndexFunc(free, func(role *federate) bool { return role.Type == m.Type && (!byName || role.Name == m.Name) })
			if i >= 0 && roles[m] == nil {
				roles[m], free = free[i], without(free, free[i])
			}
		}
	}
	if len(free) > 0 {
		return nil, fmt.Errorf("no joined federate can be %q, of type %q", free[0].Name, free[0].Type)
	}
	return roles, nil
}

func (m *federate) requestRestore(r *wire.Text) error {
	f := m.federation
	restore := &restoring{label: r.Text, status: map[*federate]uint32{}}
	var err error
	if restore.state, err = f.load(r.Text); err == nil {
		restore.roles, err = cast(f.Federates, restore.state.Federates)
	}
	if err != nil {
		f.server.logf("cannot restore %q of %q: %v", r.Text, f.name, err)
		m.link.tell(wire.Callback_RequestFederationRestoreFailed, r)
		return nil
	}
	f.restoring = restore
	m.link.tell(wire.Callback_RequestFederationRestoreSucceeded, r)
	f.tellAll(wire.Callback_FederationRestoreBegun, nil)
	for _, other := range f.Federates {
		role := restore.roles[other]
		restore.status[other] = restoringState
		other.link.tell(wire.Callback_InitiateFederateRestore, &wire.Restore{Label: r.Text, Name: role.Name, Federate: role.Handle.opaque()})
	}
	return nil
}

func (m *federate) completeRestore(*wire.Empty) error { return m.finishRestore(true) }
func (m *federate) failRestore(*wire.Empty) error     { return m.finishRestore(false) }

func (m *federate) finishRestore(ok bool) error {
	f, r := m.federation, m.federation.restoring
	if r == nil || r.status[m] != restoringState {
		return refuse("RestoreNotRequested", "%q has not been told to restore", m.Name)
	}
	r.status[m], r.failed = restoredState, r.failed || !ok
	if slices.ContainsFunc(f.Federates, func(other *federate) bool { return r.status[other] != restoredState }) {
		return nil
	}
	if r.failed {
		f.abandonRestore(reasonFederateFailed)
	} else {
		for present, role := range r.roles {
			role.federation, role.link, present.link.member = f, present.link, role
		}
		f.state, f.restoring, f.saving = *r.state, nil, nil
		f.server.logf("federation %q restored to %q", f.name, r.label)
		f.tellAll(wire.Callback_FederationRestored, nil)
	}
	f.settle()
	return nil
}

// abandonRestore fails the restore, if there is one.
func (f *federation) abandonRestore(reason uint32) {
	if f.restoring != nil {
		f.restoring = nil
		f.tellAll(wire.Callback_FederationNotRestored, &wire.Number{Value: reason})
	}
}

func (m *federate) abortRestore(*wire.Empty) error {
	if m.federation.restoring == nil {
		return refuse("RestoreNotInProgress", "the federation is not restoring")
	}
	m.federation.abandonRestore(reasonRestoreAborted)
	m.federation.settle()
	return nil
}

func (m *federate) queryRestore(*wire.Empty) error {
	list := &wire.RestoreStatuses_List{}
	for _, other := range m.federation.Federates {
		entry := &wire.RestoreStatuses_Entry{Before: other.Handle.opaque(), After: other.Handle.opaque(), Status: notRestoring}
		if r := m.federation.restoring; r != nil {
			entry.After, entry.Status = r.roles[other].Handle.opaque(), r.status[other]
		}
		list.Entries = append(list.Entries, entry)
	}
	m.link.tell(wire.Callback_FederationRestoreStatusResponse, &wire.RestoreStatuses{List: list})
	return nil
}
