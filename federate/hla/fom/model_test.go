package fom

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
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

func document(body string) []byte {
	return []byte("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<objectModel xmlns=\"http://standards.ieee.org/IEEE1516-2025\">\n" + body + "</objectModel>")
}

func objects(classes string) string {
	return "<objects><objectClass><name>HLAobjectRoot</name>" + classes + "</objectClass></objects>"
}

func ship(attribute, dataType string) string {
	return objects("<objectClass><name>Ship</name><attribute><name>" + attribute + "</name><dataType>" + dataType + "</dataType></attribute></objectClass>")
}

func colours(enumerators ...string) string {
	text := "<dataTypes><enumeratedDataTypes><enumeratedData><name>Colour</name><representation>HLAoctet</representation>"
	for _, e := range enumerators {
		name, value, _ := strings.Cut(e, "=")
		text += "<enumerator><name>" + name + "</name><value>" + value + "</value></enumerator>"
	}
	return text + "</enumeratedData></enumeratedDataTypes></dataTypes>"
}

func TestEveryTableIsRead(t *testing.T) {
	m, err := Load("testdata/tables.xml")
	if err != nil || m.Check() != nil {
		t.Fatal(err, m.Check())
	}
	var text strings.Builder
	if err := m.Print(&text); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"Harbour FOM 1.2 IEEE 1516-2025", ".Call HLAunicodeString Radio TimeStamp Berth", "Hail HLAbestEffort Receive", "Berth HLAcount below 12",
		"Radio reliable: false", "logicalTimeInterval HLAfloat64Time", "updateReflectTag HLAASCIIstring", "Dawn HLAcount", "autoProvide true",
		"automaticResignAction DeleteObjects", "Slow 0.2", "connect true", "ShipRef reference HLAunicodeString", "N1 Côte d’Azur",
	} {
		if !strings.Contains(strings.Join(strings.Fields(text.String()), " "), want) {
			t.Errorf("no %q in\n%s", want, &text)
		}
	}
	if c := m.Objects.Find("Ship"); !c.Member("Call").Required || c.Directed[0] != "Hail" || m.Modules[0].Dependencies[0] != "Sea" {
		t.Errorf("Ship is %+v", c)
	}
}

func TestModulesMergeOnlyWhereTheyAgree(t *testing.T) {
	for _, c := range []struct{ first, second, want string }{
		{ship("Call", "HLAbyte"), ship("Call", "HLAbyte"), ""},
		{ship("Call", "HLAbyte"), ship("Flag", "HLAbyte"), ""},
		{ship("Call", "HLAbyte"), "\n" + ship("Call", "HLAcount"), `b.xml:4: attribute Call is "HLAcount HLAreliable Receive" here, but "HLAbyte HLAreliable Receive" at a.xml:3`},
		{"", ship("HLAprivilegeToDeleteObject", "NA"), "already inherits"},
		{colours("Red=1"), colours("Red=1", "Blue=2"), ""},
		{colours("Red=1"), colours("Red=2"), `data type Colour is "Red = 2" here`},
		{colours(), strings.Replace(colours(), "HLAoctet", "HLAinteger32BE", 1), "data type Colour"},
	} {
		_, err := Merge(MustParse("a.xml", document(c.first)), MustParse("b.xml", document(c.second)))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s: got %v, want %q", c.first, c.second, err, c.want)
		}
	}
}

func TestMergingMoreKeepsIndexesAndLeavesModulesAlone(t *testing.T) {
	a, b := MustParse("a.xml", document(ship("Call", "Colour")+colours("Red=1"))), MustParse("b.xml", document(ship("Flag", "Cloth")+colours("Blue=2")))
	more, less := merged(t, a, b), merged(t, a)
	if more.Objects.Find("Ship").Member("Call").Index != less.Objects.Find("Ship").Member("Call").Index || less.Objects.Find("Ship").Member("Flag") != nil {
		t.Error("the second module changed the first")
	}
	if len(more.DataType("Colour").Enumerators) != 2 || len(less.DataType("Colour").Enumerators) != 1 {
		t.Error("the enumeration was not extended in the one model only")
	}
	if err := more.Check(); err == nil || !strings.Contains(err.Error(), "b.xml:3: Flag uses the data type Cloth") {
		t.Errorf("the check gave %v", err)
	}
}

func TestBadModulesAreRefusedWithTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "m.xml: this is not XML",
		"(FED (Federation Old))":             "m.xml: this is not XML",
		"<html/>":                            "m.xml:1: this is <html>",
		"<objectModel>\n<objects>":           "m.xml:2: bad XML",
		strings.Repeat(" ", MaxSize+1):       "at most 16 MB",
		strings.Repeat("<a>", 100):           "nested 64 deep",
		string(document(ship("", "x"))):      "m.xml:3: this <attribute> needs a <name>",
		string(document(ship("&bomb;", ""))): "bad XML",
		`<objectModel><objects><objectClass name="HLAobjectRoot"/></objects></objectModel>`: "IEEE 1516-2000",
		string(document("<objects><objectClass><name>Ship</name></objectClass></objects>")): "must be HLAobjectRoot",
		string(document(objects("<order>Soon</order>"))):                                    `not "Soon"`,
	} {
		if _, err := Parse("m.xml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestModuleReadsTheSameHoweverItWasSaved(t *testing.T) {
	plain := string(document(ship("Café", "HLAbyte")))
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.Replace(plain, "UTF-8", "UTF-16", 1))
	for _, text := range []string{
		"\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"), utf16, strings.NewReplacer("UTF-8", "ISO-8859-1", "é", "\xe9").Replace(plain),
	} {
		if m, err := Parse("m.xml", []byte(text)); err != nil || merged(t, m).Objects.Find("Ship").Member("Café") == nil {
			t.Errorf("%.30q: %v", text, err)
		}
	}
}

func FuzzModules(f *testing.F) {
	tables, _ := os.ReadFile("testdata/tables.xml")
	f.Add(tables, []byte{0, 0, 0, 1, 0, 0, 0, 1, 7})
	f.Fuzz(func(t *testing.T, text, value []byte) {
		module, err := Parse("m.xml", text)
		if err != nil {
			return
		}
		m, err := Merge(module)
		if err != nil {
			return
		}
		_ = m.Check()
		if err := m.Print(io.Discard); err != nil {
			t.Error(err)
		}
		for _, dataType := range module.tables.DataTypes {
			_, _ = m.Layout(dataType.Name)
			_, _ = m.Decode(dataType.Name, value)
		}
	})
}
