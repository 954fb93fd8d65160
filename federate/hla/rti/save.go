package rti

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/opfor/opfor/federate/hla/internal/wire"
	"github.com/opfor/opfor/terrain/format/save"
)

// The reasons that a save or a restore fails.
const (
	reasonRTI            = 0
	reasonFederateFailed = 1
	reasonResigned       = 2
	reasonRestoreAborted = 4
	reasonSaveAborted    = 5
)

// A federate's progress through a save.
const (
	notSaving = iota
	toldToSave
	savingState
	savedState
)

// A saving is a save that has been requested.
type saving struct {
	label  string
	timed  bool
	time   float64
	status map[*federate]uint32 // nil until the federates have been told
	failed bool
}

// An archive is the RTI's part of a federation save.
type archive struct {
	Time    wire.TimeType
	Outline []string // of the model
	State   state
}

// busy refuses a call during a save or a restore.
func (f *federation) busy() error {
	switch {
	case f.saving != nil && f.saving.status != nil:
		return refuse("SaveInProgress", "the federation is saving %q", f.saving.label)
	case f.restoring != nil:
		return refuse("RestoreInProgress", "the federation is restoring %q", f.restoring.label)
	}
	return nil
}

// requestSave replaces any earlier request that has not yet begun.
func (m *federate) requestSave(r *wire.Save) error {
	f, s := m.federation, &saving{label: r.Label, timed: r.Time != nil}
	if s.timed {
		var err error
		if s.time, err = f.decodeTime(r.Time.Data); err != nil {
			return err
		}
		for _, other := range f.Federates {
			if other.Clock.Constrained && s.time < other.Clock.Horizon {
				return refuse("LogicalTimeAlreadyPassed", "%q is already at %v", other.Name, other.Clock.Time)
			}
		}
	}
	f.saving = s
	f.settle()
	return nil
}

// holds reports whether an advancing federate's grant must wait until after the save, which may be nil.
func (s *saving) holds(m *federate, galt float64) bool {
	switch r := m.Clock.Request; {
	case s == nil || !m.Clock.Constrained:
		return false
	case !s.timed:
		return true
	case r.Flush:
		return min(m.target(), galt) > s.time
	case r.Available:
		return m.target() > s.time
	}
	return m.target() >= s.time
}

// startSave tells the federates to save, once every constrained one is waiting at the save's time.
func (f *federation) startSave() {
	s := f.saving
	if s == nil {
		return
	}
	b := f.bounds()
	for _, m := range f.Federates {
		galt := b.galt(m)
		if m.Clock.Constrained && (!m.Clock.Advancing || !s.holds(m, galt) || s.timed && galt <= s.time) {
			return
		}
	}
	s.status = map[*federate]uint32{}
	for _, m := range f.Federates {
		s.status[m] = toldToSave
		if !s.timed {
			m.link.tell(wire.Callback_InitiateFederateSave, &wire.Save{Label: s.label})
			continue
		}
		if m.Clock.Constrained {
			if m.Inbox.first() <= s.time {
				m.Clock.Request.Time = m.target() // the messages that set it are about to go
			}
			m.deliverThrough(s.time)
			m.Clock.Horizon = max(m.Clock.Horizon, math.Nextafter(s.time, math.Inf(1)))
		}
		m.link.tell(wire.Callback_InitiateFederateSaveWithTime, &wire.Save{Label: s.label, Time: f.stamp(s.time)})
	}
}

func (m *federate) saveStatus() uint32 {
	if s := m.federation.saving; s != nil {
		return s.status[m]
	}
	return notSaving
}

func (m *federate) beginSave(*wire.Empty) error {
	if m.saveStatus() != toldToSave {
		return refuse("SaveNotInitiated", "%q has not been told to save", m.Name)
	}
	m.federation.saving.status[m] = savingState
	return nil
}

func (m *federate) completeSave(*wire.Empty) error { return m.finishSave(true) }
func (m *federate) failSave(*wire.Empty) error     { return m.finishSave(false) }

func (m *federate) finishSave(ok bool) error {
	if m.saveStatus() != savingState {
		return refuse("FederateHasNotBegunSave", "%q is not saving", m.Name)
	}
	f, s := m.federation, m.federation.saving
	s.status[m], s.failed = savedState, s.failed || !ok
	if slices.ContainsFunc(f.Federates, func(other *federate) bool { return s.status[other] != savedState }) {
		return nil
	}
	if s.failed {
		f.abandonSave(reasonFederateFailed)
	} else if err := f.store(s.label); err != nil {
		f.server.logf("cannot save %q of %q: %v", s.label, f.name, err)
		f.abandonSave(reasonRTI)
	} else {
		f.server.logf("federation %q saved as %q", f.name, s.label)
		f.saving = nil
		f.tellAll(wire.Callback_FederationSaved, nil)
	}
	f.settle()
	return nil
}

// abandonSave fails the save, if one has begun.
func (f *federation) abandonSave(reason uint32) {
	if f.saving != nil && f.saving.status != nil {
		f.saving = nil
		f.tellAll(wire.Callback_FederationNotSaved, &wire.Number{Value: reason})
	}
}

func (m *federate) abortSave(*wire.Empty) error {
	if m.saveStatus() == notSaving {
		return refuse("SaveNotInProgress", "the federation is not saving")
	}
	m.federation.abandonSave(reasonSaveAborted)
	m.federation.settle()
	return nil
}

func (m *federate) querySave(*wire.Empty) error {
	list := &wire.SaveStatuses_List{}
	for _, other := range m.federation.Federates {
		list.Entries = append(list.Entries, &wire.SaveStatuses_Entry{Federate: other.Handle.opaque(), Status: other.saveStatus()})
	}
	m.link.tell(wire.Callback_FederationSaveStatusResponse, &wire.SaveStatuses{List: list})
	return nil
}

// saveFile names a save. Federates choose the federation's name and the label, so neither goes into a path as it is.
func (f *federation) saveFile(label string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q", f.name, label))
	return filepath.Join(f.server.options.Saves, fmt.Sprintf("%x.rtisave", sum[:16]))
}

func (f *federation) store(label string) error {
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(archive{f.time, f.model.outline(), f.state}); err != nil {
		return err
	}
	if f.server.options.Saves == "" {
		f.server.saves[f.saveFile(label)] = encoded.Bytes()
		return nil
	}
	return save.Bytes(f.saveFile(label), encoded.Bytes())
}

func (f *federation) load(label string) (*state, error) {
	encoded := f.server.saves[f.saveFile(label)]
	if f.server.options.Saves != "" {
		var err error
		if encoded, err = os.ReadFile(f.saveFile(label)); err != nil {
			return nil, err
		}
	} else if encoded == nil {
		return nil, os.ErrNotExist
	}
	var a archive
	if err := gob.NewDecoder(bytes.NewReader(encoded)).Decode(&a); err != nil {
		return nil, err
	}
	if a.Time != f.time || !slices.Equal(a.Outline, f.model.outline()) {
		return nil, errors.New("it was made with other FOM modules, or another type of time")
	}
	return &a.State, nil
}
