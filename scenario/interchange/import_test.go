package interchange_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scenario/edit/tree"
	"github.com/opfor/opfor/scenario/interchange"
	"github.com/opfor/opfor/terrain/geo"
)

func write(t *testing.T, name, text string) string {
	file := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(file, []byte(text), 0o600))
	return file
}

// result is a scenario after an import.
type result struct {
	*interchange.Source
	doc    *edit.Document
	sketch *scenario.Sketch
}

func importFile(t *testing.T, file string, doc *edit.Document, table interchange.Table) result {
	t.Helper()
	source, err := interchange.Read(file, time.Time{})
	require.NoError(t, err)
	if doc == nil {
		doc, err = source.Blank()
		require.NoError(t, err)
	}
	require.NoError(t, source.Into(doc, table))
	sketch := scenario.SketchForces(doc.Location(), doc.Text())
	require.NoError(t, sketch.Faults.Err(), doc.Text())
	return result{source, doc, sketch}
}

func importText(t *testing.T, text string, doc *edit.Document) result {
	t.Helper()
	return importFile(t, write(t, "序列.txt", text), doc, interchange.Table{})
}

func (r result) unit(t *testing.T, name string) *scenario.Unit {
	t.Helper()
	id, err := r.sketch.FindUnit(name)
	require.NoError(t, err)
	return r.sketch.Unit(id)
}

func (r result) standsAt(t *testing.T, name string, lat, lon float64) {
	t.Helper()
	assert.Less(t, geo.Distance(r.unit(t, name).At, r.sketch.Chart.Project(geo.LatLon{Lat: lat, Lon: lon})), 2.0, name)
}

func (r result) tells(t *testing.T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		assert.Contains(t, strings.Join(r.Guessed, "\n")+"\n"+strings.Join(r.Dropped, "\n"), part)
	}
}

// force describes a scenario's sides, units and graphics, a line each.
func (r result) force() (lines []string) {
	s := r.sketch
	for _, u := range s.Units {
		path := ""
		for id := u.ID; id != 0; id = s.Unit(id).Parent {
			path = s.Unit(id).Name[strings.LastIndex(s.Unit(id).Name, "/")+1:] + "/" + path
		}
		line := fmt.Sprint(s.Sides[u.Side], path, u.Echelon)
		for _, e := range u.Entities {
			line += " " + s.Catalog.Equipment[e.Type].Name
		}
		lines = append(lines, line)
	}
	for _, g := range s.Graphics {
		lines = append(lines, fmt.Sprint(g.Name, g.Shape, len(g.Points), s.Chart.Unproject(g.Points[0])))
	}
	return lines
}

func TestReferenceFilesImportAndExportBackTheSame(t *testing.T) {
	for _, c := range []struct {
		file     string
		counts   [4]int // sides, units, equipment, graphics
		unit     string
		lat, lon float64
	}{
		{"msdl-empty.xml", [4]int{}, "", 0, 0},
		{"msdl-simple.xml", [4]int{2, 6, 3, 0}, "Hostile/Army/HQ2/2nd", 58.541207, 15.044897},
		{"msdl-netn.xml", [4]int{2, 6, 2, 0}, "111", 58.538208, 15.040084},
		{"c2sim-init.xml", [4]int{3, 35, 8, 12}, "NykC2", 58.73751, 17.028933},
		{"orbat-falkland82.json", [4]int{2, 139, 0, 20}, "Naval Party 8901", -51.683907, -57.920048},
		{"orbat-graphics.json", [4]int{0, 0, 0, 9}, "", 0, 0},
	} {
		t.Run(c.file, func(t *testing.T) {
			file := filepath.Join("../../../shared/data/scenarios", c.file)
			if _, err := os.Stat(file); err != nil {
				t.Skip("the reference data is absent")
			}
			first := importFile(t, file, nil, interchange.Table{})
			assert.Equal(t, c.counts, [4]int{first.Sides, first.Units, first.Equipment, first.Graphics})
			if c.unit != "" {
				first.standsAt(t, c.unit, c.lat, c.lon)
			}
			text := first.doc.Text()
			assert.Equal(t, text, importFile(t, file, first.doc, interchange.Table{}).doc.Text(), "importing again changes nothing")

			force, err := interchange.ExportScenario(write(t, "s.yaml", text))
			require.NoError(t, err)
			var msdl bytes.Buffer
			require.NoError(t, force.WriteMSDL(&msdl))
			back := importText(t, msdl.String(), nil)
			assert.ElementsMatch(t, first.force(), back.force())
			assert.Empty(t, back.Dropped)
			if c.unit != "" {
				back.standsAt(t, c.unit, c.lat, c.lon)
			}
		})
	}
}

func msdl(units ...string) string {
	return `<MilitaryScenario><ForceSides><ForceSide><ObjectHandle>b</ObjectHandle><ForceSideName>Blue</ForceSideName></ForceSide></ForceSides>
		<Organizations><Units>` + strings.Join(units, "") + `</Units></Organizations></MilitaryScenario>`
}

func msdlUnit(id, name, parent, location string) string {
	if location != "" {
		location = "<CoordinateData>" + location + "</CoordinateData>"
	}
	return fmt.Sprintf(`<Unit><ObjectHandle>%s</ObjectHandle><SymbolIdentifier>S-G-UCA----D---</SymbolIdentifier><Name>%s</Name>
		<Disposition><Location>%s</Location></Disposition>
		<Relations><CommandingSuperiorHandle>%s</CommandingSuperiorHandle></Relations></Unit>`, id, name, location, parent)
}

func gdc(lat, lon float64) string {
	return fmt.Sprintf("<GDC><Latitude>%v</Latitude><Longitude>%v</Longitude></GDC>", lat, lon)
}

func TestEveryFormOfMSDLPositionIsRead(t *testing.T) {
	r := importText(t, msdl(
		msdlUnit("1", "GCC", "b", "<GCC><X>4024681.86</X><Y>822493.42</Y><Z>4862787.80</Z></GCC>"),
		msdlUnit("2", "UTM", "b", "<UTM><UTMGridZone>32U</UTMGridZone><UTMEasting>682745</UTMEasting><UTMNorthing>5541745</UTMNorthing></UTM>"),
		msdlUnit("3", "MGRS", "b", `<MGRS><MGRSGridZone>32U</MGRSGridZone><MGRSGridSquare>PA</MGRSGridSquare><MGRSPrecision>5</MGRSPrecision>
			<MGRSEasting>82745</MGRSEasting><MGRSNorthing>41745</MGRSNorthing></MGRS>`),
		msdlUnit("4", "Zeros", "b", `<MGRS><MGRSGridZone>32U</MGRSGridZone><MGRSGridSquare>QA</MGRSGridSquare><MGRSPrecision>5</MGRSPrecision>
			<MGRSEasting>745</MGRSEasting><MGRSNorthing>41745</MGRSNorthing></MGRS>`)), nil)
	for _, name := range []string{"GCC", "UTM", "MGRS"} {
		r.standsAt(t, name, 49.999983, 11.550060)
	}
	assert.InDelta(t, 18000, geo.Distance(r.unit(t, "UTM").At, r.unit(t, "Zeros").At), 10)
}

func TestWhatIsSoundIsImportedAndTheRestListed(t *testing.T) {
	r := importText(t, msdl(
		msdlUnit("1", "Sound", "b", gdc(50, 11.5)),
		msdlUnit("2", "Misspelt", "b", "<GDC><Latitude>50</Latitude><Longigude>11.5</Longigude></GDC>"),
		msdlUnit("3", "Null Island", "b", gdc(0, 0)),
		msdlUnit("4", "Core", "b", "<GCC><X>0</X><Y>0</Y><Z>0</Z></GCC>"),
		msdlUnit("", "Anonymous", "b", gdc(50.01, 11.5)),
		msdlUnit("6", "", "1", ""),
		msdlUnit("7", "Hen", "8", gdc(50.02, 11.5)), msdlUnit("8", "Egg", "7", ""),
		msdlUnit("9", "Swapped", "b", gdc(11.5, 50)), msdlUnit("1", "sound", "b", gdc(50.03, 11.5))), nil)
	assert.Equal(t, 10, r.Units)
	r.tells(t, "<Longigude> where <Longitude>", "Null Island: its position: 0, 0", "Core: its position", "Anonymous: it has no identifier",
		"Unit 6: it has no name", "Unit 6: it has no position, and stands with its parent", "Hen under Egg under Hen", "seem swapped",
		"identifier 1 is also that of Sound", `becomes "sound (2)"`)

	s, err := scenario.LoadText("s.yaml", r.doc.Text())
	require.NoError(t, err)
	assert.Contains(t, s.Notes[0], "Misspelt is unplaced, and takes no part (and 3 more)")
	assert.Equal(t, 4*4, s.Entities)

	_, err = scenario.LoadText("s.yaml", r.doc.Text()+"triggers: [{name: T, when: {unit: Core, losses: 50%}, then: {end: over}}]\n")
	assert.ErrorContains(t, err, "Core is unplaced")

	r.doc.Place(edit.Sides.Named("Blue", 0).Key("units").Named("Swapped", 0), geo.LatLon{Lat: 50, Lon: 11.51})
	s, err = scenario.LoadText("s.yaml", r.doc.Text())
	require.NoError(t, err)
	assert.Equal(t, 5*4, s.Entities)
}

const orbat = `name,parent,side,type,count,position
A Coy,,Blue,,,"50.01, 11.5"
1 Plt,A Coy,Blue,M1A2,4,
坦克一排,,Red,T-72B,3,32UPA 8274 4174
`

func TestSpreadsheetsGiveTheSameHoweverSaved(t *testing.T) {
	clean := importText(t, orbat, nil)
	assert.Len(t, clean.unit(t, "A Coy/1 Plt").Entities, 4)
	clean.standsAt(t, "1 Plt", 50.01, 11.5)
	clean.standsAt(t, "Red/坦克一排", 49.999983, 11.550060)
	for name, text := range map[string]string{
		"windows":  "\ufeff" + strings.ReplaceAll(orbat, "\n", "\r\n"),
		"title":    "Order of battle, phase 1\n\n" + strings.ReplaceAll(orbat, "\n", "\n,,,,,\n"),
		"old mac":  strings.ReplaceAll(orbat, "\n", "\r"),
		"total":    orbat + "Total,,,,7,\n",
		"wide":     strings.NewReplacer("Blue", "Ｂｌｕｅ", ",4,", ",４,").Replace(orbat),
		"unquoted": strings.ReplaceAll(orbat, `"`, ""),
		"german":   "Side;NAME;Parent;Type;Count;Position\nBlue;A Coy;;;;50,01 11,5\nblue;1 Plt;a coy;m1a2;4,0;\nRed;坦克一排;;t72b;3;32upa82744174\n",
	} {
		assert.Equal(t, clean.doc.Text(), importText(t, text, nil).doc.Text(), name)
	}
}

func TestImportingAgainKeepsTheAuthorsWork(t *testing.T) {
	doc := importText(t, msdl(msdlUnit("a", "A Coy", "b", ""), msdlUnit("c", "B Coy", "b", ""), msdlUnit("1", "1 Plt", "a", gdc(50, 11.5)),
		msdlUnit("2", "2 Plt", "a", gdc(50, 11.51)), msdlUnit("3", "3 Plt", "c", gdc(50, 11.52))), nil).doc
	text := strings.Replace(doc.Text(), "name: 1 Plt\n", "name: 1 Plt # ours\n            doctrine: defend\n", 1)
	text = strings.Replace(text, "blue-tank-platoon", "blue-mech-platoon", 1) + "triggers: [{name: T, when: {unit: 1 Plt, losses: 50%}, then: {end: over}}]\n"
	doc, err := edit.FromText("s", []byte(text))
	require.NoError(t, err)

	r := importText(t, msdl(msdlUnit("a", "A Coy", "b", ""), msdlUnit("c", "B Coy", "b", ""), msdlUnit("1", "Recce", "c", gdc(50.02, 11.5)),
		msdlUnit("2", "2 Plt", "a", gdc(50, 11.51))), doc)
	assert.Equal(t, 4, r.Replaced)
	r.standsAt(t, "B Coy/Recce", 50.02, 11.5)
	r.tells(t, "3 Plt: it is not in this file")
	assert.NotNil(t, r.unit(t, "Recce").Assignment)
	for _, kept := range []string{"# ours", "blue-mech-platoon", "unit: Recce"} {
		assert.Contains(t, doc.Text(), kept)
	}
	doc.Undo()
	assert.Equal(t, text, doc.Text())
}

func TestRowsWithNoIdentityAreKnownByName(t *testing.T) {
	doc := importText(t, orbat, nil).doc
	doc.Set(edit.Sides.Named("Blue", 0).Key("units").Named("A Coy", 0).Key("units").Named("1 Plt", 0).Key("roe"), tree.Text("hold"))
	r := importText(t, orbat[:strings.Index(orbat, "1 Plt")]+"2 Plt,A Coy,,M1A2,4,\nB Coy,,Blue,,,50.02 11.5\n1 plt,B Coy,,M2A3,2,\n", doc)
	assert.Equal(t, "hold", r.unit(t, "B Coy/1 Plt").ROE.String())
	assert.Len(t, r.unit(t, "1 Plt").Entities, 2)
}

func TestTheUsersTableComesFirst(t *testing.T) {
	table, err := interchange.ReadTable(write(t, "types.csv", "match,type,count\nLeopard 2,M1A2,\n1.1.78,BMP-2,2\nS-G-UCI,*-motor-platoon,\n"))
	require.NoError(t, err)
	r := importFile(t, write(t, "o.csv", `name,side,type,dis,symbol,position
Named,Red,leopard 2,,,50 11.5
Typed,Red,,1.1.78.1.1.0.0,,50 11.51
Coded,Red,,,SHGPUCI----D---,50 11.52
Digits,Red,,,10061000141205000000,50 11.53
Exact,Red,,1.1.222.2.13.1.0,,50 11.54
`), nil, table)
	for name, want := range map[string]string{"Named": "M1A2", "Typed": "BMP-2", "Coded": "BTR-80", "Digits": "T-72B", "Exact": "BTR-80"} {
		assert.Equal(t, want, r.sketch.Catalog.Equipment[r.unit(t, name).Entities[0].Type].Name, name)
	}
}

func TestOverlaysBecomeGraphics(t *testing.T) {
	geojson := importText(t, `{"type": "FeatureCollection", "features": [
		{"type": "Feature", "properties": {"Name": "CP 1"}, "geometry": {"type": "Point", "coordinates": [11.5, 50, 400]}},
		{"type": "Feature", "properties": {"name": "Bad"}, "geometry": {"type": "Point", "coordinates": [682745, 5541745]}},
		{"type": "Feature", "properties": {"name": "EA"}, "geometry": {"type": "Polygon", "coordinates": [[[11.5, 50], [11.6, 50], [11.6, 50.1], [11.5, 50]]]}}]}`, nil)
	kml := importText(t, `<kml xmlns="http://www.opengis.net/kml/2.2"><Folder><Placemark><name>CP 1</name><Point><coordinates>11.5,50,0</coordinates></Point></Placemark>
		<Placemark><name>EA</name><Polygon><outerBoundaryIs><LinearRing><coordinates>11.5,50 11.6,50
		11.6,50.1 11.5,50</coordinates></LinearRing></outerBoundaryIs></Polygon></Placemark></Folder></kml>`, nil)
	geojson.tells(t, "Bad: ")
	assert.Contains(t, kml.doc.Text(), `{name: CP 1, point: "50.000000, 11.500000"}`)
	assert.Equal(t, kml.doc.Text(), geojson.doc.Text())
	assert.Len(t, kml.sketch.Graphics[1].Points, 3)
}

func TestInputPastTheLimitsIsRefused(t *testing.T) {
	chain := "name,parent,side\n"
	for i := range 40 {
		chain += fmt.Sprintf("u%d,u%d,Blue\n", i+1, i)
	}
	for want, text := range map[string]string{
		"nested 100 deep":    strings.Repeat("<a>", 1000),
		"exceeded max depth": `{"a":` + strings.Repeat("[", 20000),
		"limit of 25 levels": chain,
		"limit of 100000":    "name,side\n" + strings.Repeat("a,b\n", 100_001),
		"not UTF-8":          "name,side\n\xba\xec,Red\n",
		"header row":         "hello\n",
		"unclosed quote":     "name,side\n\"a,Red\nb,Red\n",
	} {
		_, err := interchange.Read(write(t, "f", text), time.Time{})
		assert.ErrorContains(t, err, want)
	}
	source, err := interchange.Read(write(t, "f", "name,side,type,count\n"+strings.Repeat("a,Red,T-72B,1000\n", 1001)), time.Time{})
	require.NoError(t, err)
	doc, err := source.Blank()
	require.NoError(t, err)
	assert.ErrorContains(t, source.Into(doc, interchange.Table{}), "limit of 1000000 entities")
}
