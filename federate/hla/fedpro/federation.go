package fedpro

import (
	"cmp"
	"context"

	"github.com/opfor/opfor/federate/hla/internal/wire"
)

func moduleSet(modules []Module) *wire.ModuleSet {
	set := &wire.ModuleSet{}
	for _, module := range modules {
		file := &wire.Module_File{Name: module.Name, Content: module.Content}
		set.Modules = append(set.Modules, &wire.Module{Source: &wire.Module_File_{File: file}})
	}
	return set
}

// Create creates a federation. If there already is one of that name, the exception is FederationExecutionAlreadyExists.
func (c *Client) Create(ctx context.Context, federation string, modules []Module, time TimeType) error {
	request := &wire.Creation{Federation: federation, Modules: moduleSet(modules), Time: string(time)}
	return c.call(ctx, wire.Call_CreateFederationExecutionWithModulesAndTime, request, nil)
}

// Destroy destroys a federation. While it has members, the exception is FederatesCurrentlyJoined.
func (c *Client) Destroy(ctx context.Context, federation string) error {
	return c.call(ctx, wire.Call_DestroyFederationExecution, &wire.Text{Text: federation}, nil)
}

// Join joins a federation as a federate of the given kind, adding the modules, if any, to its FOM.
// The RTI chooses the name if it is empty. Join returns the federate's handle and the federation's type of time.
func (c *Client) Join(ctx context.Context, federation, name, kind string, modules ...Module) (Federate, TimeType, error) {
	var set *wire.ModuleSet
	var withModules wire.Call
	if len(modules) > 0 {
		set, withModules = moduleSet(modules), 1
	}
	var joined wire.Joined
	var err error
	if name == "" {
		request := &wire.NamelessJoining{Type: kind, Federation: federation, Modules: set}
		err = c.call(ctx, wire.Call_JoinFederationExecution+withModules, request, &joined)
	} else {
		request := &wire.Joining{Name: name, Type: kind, Federation: federation, Modules: set}
		err = c.call(ctx, wire.Call_JoinFederationExecutionWithName+withModules, request, &joined)
	}
	if err != nil {
		return "", "", err
	}
	time := cmp.Or(TimeType(joined.Result.GetTime()), FloatTime)
	c.integral.Store(time == IntegerTime)
	self := Federate(joined.Result.GetFederate().GetData())
	c.watch.reset(self)
	return self, time, nil
}

// Resign leaves the federation.
func (c *Client) Resign(ctx context.Context, action ResignAction) error {
	return c.call(ctx, wire.Call_ResignFederationExecution, &wire.Number{Value: uint32(action)}, nil)
}

// SetAutomaticResign says what the RTI is to do with the federate's objects if it is lost.
func (c *Client) SetAutomaticResign(ctx context.Context, action ResignAction) error {
	return c.call(ctx, wire.Call_SetAutomaticResignDirective, &wire.Number{Value: uint32(action)}, nil)
}

// ListFederations asks for a [Federations] callback.
func (c *Client) ListFederations(ctx context.Context) error {
	return c.call(ctx, wire.Call_ListFederationExecutions, nil, nil)
}

// ListFederates asks for a [Federates] callback. The client need not have joined.
func (c *Client) ListFederates(ctx context.Context, federation string) error {
	return c.call(ctx, wire.Call_ListFederationExecutionMembers, &wire.Text{Text: federation}, nil)
}

// RegisterSyncPoint asks for a sync point among some federates, or among all, present and future, if none is given.
func (c *Client) RegisterSyncPoint(ctx context.Context, label string, tag []byte, among ...Federate) error {
	if len(among) == 0 {
		return c.call(ctx, wire.Call_RegisterFederationSynchronizationPoint, &wire.SyncPoint{Label: label, Tag: tag}, nil)
	}
	request := &wire.SyncPoint{Label: label, Tag: tag, Federates: handleSet(among)}
	return c.call(ctx, wire.Call_RegisterFederationSynchronizationPointWithSet, request, nil)
}

// AchieveSyncPoint reports that the federate has reached an announced sync point.
func (c *Client) AchieveSyncPoint(ctx context.Context, label string, successfully bool) error {
	return c.call(ctx, wire.Call_SynchronizationPointAchieved, &wire.SyncAchievement{Label: label, Successfully: successfully}, nil)
}

// RequestSave asks every federate to save as soon as it can. A constrained one is told while it is advancing.
func (c *Client) RequestSave(ctx context.Context, label string) error {
	return c.call(ctx, wire.Call_RequestFederationSave, &wire.Save{Label: label}, nil)
}

// RequestSaveAt asks every federate to save at a logical time.
func (c *Client) RequestSaveAt(ctx context.Context, label string, at Time) error {
	return c.call(ctx, wire.Call_RequestFederationSaveWithTime, &wire.Save{Label: label, Time: c.stamp(at)}, nil)
}

// BeginSave answers [SaveWanted].
func (c *Client) BeginSave(ctx context.Context) error {
	return c.call(ctx, wire.Call_FederateSaveBegun, nil, nil)
}

// FinishSave reports whether the federate saved its state. [Saved] follows when all have.
func (c *Client) FinishSave(ctx context.Context, ok bool) error {
	if !ok {
		return c.call(ctx, wire.Call_FederateSaveNotComplete, nil, nil)
	}
	return c.call(ctx, wire.Call_FederateSaveComplete, nil, nil)
}

// RequestRestore asks the federation to return to a save.
func (c *Client) RequestRestore(ctx context.Context, label string) error {
	return c.call(ctx, wire.Call_RequestFederationRestore, &wire.Text{Text: label}, nil)
}

// FinishRestore reports whether the federate loaded its state. [Restored] follows when all have.
func (c *Client) FinishRestore(ctx context.Context, ok bool) error {
	if !ok {
		return c.call(ctx, wire.Call_FederateRestoreNotComplete, nil, nil)
	}
	return c.call(ctx, wire.Call_FederateRestoreComplete, nil, nil)
}
