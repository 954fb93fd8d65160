package fom

import (
	"path/filepath"
	"testing"
)

// shared reads the published modules that match a pattern.
func shared(t testing.TB, pattern string) []*Module {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join("../../../../shared/data/hla", pattern))
	if len(paths) == 0 {
		t.Skip("the published modules are not in ../shared/data/hla")
	}
	modules, err := Read(paths...)
	if err != nil {
		t.Fatal(err)
	}
	return modules
}

func merged(t testing.TB, modules ...*Module) *Model {
	t.Helper()
	m, err := Merge(modules...)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestFourteenModulesMergeIntoThePublishedWhole(t *testing.T) {
	parts, whole := merged(t, shared(t, "rpr2/RPR-*.xml")...), merged(t, shared(t, "rpr2/RPR_FOM*.xml")...)
	if err := parts.Check(); err != nil {
		t.Error(err)
	}
	count := func(m *Model) [5]int {
		return [...]int{len(m.Objects.List), len(m.Objects.Members), len(m.Interactions.List), len(m.Interactions.Members), len(m.DataTypes)}
	}
	if count(parts) != count(whole) {
		t.Errorf("the modules give %v, and the merged file %v", count(parts), count(whole))
	}
	spatial := parts.Objects.Find("BaseEntity.PhysicalEntity.Platform.GroundVehicle").Member("Spatial")
	if spatial.DataType != "SpatialVariantStruct" || spatial.Transportation != BestEffort || spatial.Class.Name != "BaseEntity" {
		t.Errorf("Spatial is %+v", spatial)
	}
}

func TestPublishedModulesOfBothEditionsMerge(t *testing.T) {
	modules := append(shared(t, "rpr2/RPR-*.xml"), shared(t, "ieee1516-2010/*.xml")[0], shared(t, "netn4/*.xml")[0])
	m := merged(t, modules...)
	if netn := modules[len(modules)-1]; netn.Edition != 2025 || m.Objects.Find("BaseEntity").Member("UniqueId") == nil {
		t.Errorf("NETN-BASE, of the edition %d, gave no UniqueId to every object", netn.Edition)
	}
	if m.Interactions.Find("HLAmanager.HLAfederate.HLAreport.HLAreportException") == nil {
		t.Error("the whole MIM did not add to the standard module")
	}
}
