package rti

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"io"
	"math"
	"slices"

	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/fom"
	"github.com/opfor/opfor/federate/hla/internal/wire"
)

// maxModuleBytes bounds the modules of one call, once unzipped.
const maxModuleBytes = 64 << 20

// readModules parses the modules that a call carries.
func readModules(sources []*wire.Module) ([]*fom.Module, error) {
	if len(sources) > fom.MaxModules {
		return nil, refuse("ErrorReadingFOM", "%d modules, and the limit is %d", len(sources), fom.MaxModules)
	}
	var modules []*fom.Module
	total := 0
	for _, source := range sources {
		name, content, err := unpack(source)
		if err != nil {
			return nil, refuse("CouldNotOpenFOM", "%s: %v", name, err)
		}
		if total += len(content); total > maxModuleBytes {
			return nil, refuse("ErrorReadingFOM", "the modules come to more than %d MB", maxModuleBytes>>20)
		}
		module, err := fom.Parse(name, content)
		if err != nil {
			return nil, refuse("ErrorReadingFOM", "%v", err)
		}
		modules = append(modules, module)
	}
	return modules, nil
}

func unpack(source *wire.Module) (name string, content []byte, err error) {
	if file := source.GetFile(); file != nil {
		return file.Name, file.Content, nil
	}
	zipped := source.GetZipped()
	if zipped == nil {
		return source.GetUrl(), nil, errors.New("this RTI fetches nothing; send the module's content")
	}
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil || len(archive.File) != 1 {
		return "a zipped module", nil, errors.New("not a zip of one file")
	}
	name = archive.File[0].Name
	file, err := archive.File[0].Open()
	if err != nil {
		return name, nil, err
	}
	defer file.Close()
	// One byte more than the limit is enough for Parse to refuse it.
	content, err = io.ReadAll(io.LimitReader(file, fom.MaxSize+1))
	return name, content, err
}

// adopt adds modules to the federation's model, unless that would change a handle.
func (f *federation) adopt(added []*fom.Module) error {
	modules := slices.Clone(f.modules)
	for _, module := range added {
		if !slices.ContainsFunc(modules, func(held *fom.Module) bool { return bytes.Equal(held.Source, module.Source) }) {
			modules = append(modules, module)
		}
	}
	if f.model != nil && len(modules) == len(f.modules) {
		return nil
	}
	merged, err := fom.Merge(modules...)
	if err != nil {
		return refuse("InconsistentFOM", "%v", err)
	}
	m, err := newModel(merged)
	if err == nil && f.model != nil {
		err = cmp.Or(m.objects.keeps(&f.model.objects), m.interactions.keeps(&f.model.interactions))
	}
	if err != nil {
		return refuse("InconsistentFOM", "%v", err)
	}
	f.modules, f.model = modules, m
	return nil
}

func newModel(merged *fom.Model) (*model, error) {
	m := &model{
		objects:      tree{root: "HLAobjectRoot", noClass: "ObjectClassNotDefined", noMember: "AttributeNotDefined"},
		interactions: tree{root: "HLAinteractionRoot", noClass: "InteractionClassNotDefined", noMember: "InteractionParameterNotDefined"},
		switches:     map[string]string{},
	}
	for _, d := range merged.Dimensions {
		m.dimensions = append(m.dimensions, dimension{d.Name, uint32(min(cmp.Or(d.UpperBound, math.MaxUint32), math.MaxUint32))})
	}
	for _, s := range merged.Switches {
		m.switches[s.Name] = s.Value
	}
	m.autoProvide = m.on("autoProvide")
	if err := m.declare(&m.objects, declarations(nil, merged, merged.Objects.List)); err != nil {
		return nil, err
	}
	return m, m.declare(&m.interactions, declarations(managementInteractions, merged, merged.Interactions.List))
}

// declarations lays a model's classes over some that are built in.
func declarations(builtIn []declaration, merged *fom.Model, classes []*fom.Class) []declaration {
	modeOf := func(d fom.Delivery) mode {
		unreliable := slices.ContainsFunc(merged.Transportations, func(t fom.Transportation) bool { return t.Name == d.Transportation && !t.Reliable })
		return mode(0).set(timestamped, d.Order == fom.TimeStamp).set(bestEffort, unreliable)
	}
	all := slices.Clone(builtIn)
	for _, c := range classes {
		i := slices.IndexFunc(builtIn, func(d declaration) bool { return d.name == c.FullName })
		if i < 0 {
			i, all = len(all), append(all, declaration{name: c.FullName})
		}
		d := &all[i]
		d.mode, d.dimensions, d.members = modeOf(c.Delivery), slices.Clone(c.Dimensions), slices.Clone(d.members)
		for _, m := range c.Members {
			// The 2010 edition gives dimensions to attributes, and the 2025 edition to their class.
			d.dimensions = append(d.dimensions, m.Dimensions...)
			if !slices.ContainsFunc(d.members, func(held member) bool { return held.name == m.Name }) {
				d.members = append(d.members, member{name: m.Name, mode: modeOf(m.Delivery)})
			}
		}
	}
	return all
}

func (m *model) on(name string) bool { return m.switches[name] == "true" }

// onLoss returns what becomes of a lost federate's objects. Unless the FOM says otherwise, they are deleted.
func (m *model) onLoss() fedpro.ResignAction {
	actions := []string{"UnconditionallyDivestAttributes", "DeleteObjects", "CancelPendingOwnershipAcquisitions", "DeleteObjectsThenDivest", "CancelThenDeleteThenDivest", "NoAction"}
	if action := slices.Index(actions, m.switches["automaticResignAction"]); action >= 0 {
		return fedpro.ResignAction(action)
	}
	return fedpro.CancelDeleteDivest
}
