package review

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"time"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario/recording"
)

var (
	//go:embed report.html
	reportHTML string
	//go:embed report.css
	reportCSS string
	//go:embed report.js
	reportJS string
)

// page is all that the template shows.
type page struct {
	Title      string
	Recorded   string
	Damage     []string
	Sheets     []*sheet
	Comparison *comparison // nil for a single attempt
	Sections   []section
	Topics     []string
	Detail     int // the topic that is hidden at first
	Style      template.CSS
	Script     template.JS
}

// section is one attempt's part of the page.
type section struct {
	ID, Title      string
	Began          string
	Result, Reason string
	Facts          []string
	Trainees       bool
	Inferred       bool // some credit is
	Incidents      int  // of fratricide

	Map   overlay
	Chart chart

	Sides, Objectives, Crews, Timeline, Engagements, Kills, Fratricide, Ammunition, Units, Interventions table
}

// Report writes the page for the after-action review of some attempts, at least one. It is one HTML file that needs no network.
// Several attempts are also set side by side.
func Report(ctx context.Context, w io.Writer, attempts []*recording.Attempt) error {
	first := attempts[0].Recording()
	p := page{Title: first.Name, Recorded: first.Created.Format("2 January 2006, 15:04 MST"), Topics: topicNames[:], Detail: int(conduct),
		Style: template.CSS(reportCSS), Script: template.JS(reportJS)}
	var files []*recording.Reader
	for _, a := range attempts {
		if !slices.Contains(files, a.Recording()) {
			files = append(files, a.Recording())
		}
	}
	var debriefs []*debrief
	for i, file := range files {
		// Without its terrain, which the damage then tells, a recording still has most of a report in it.
		ground, _ := file.Terrain()
		start := len(debriefs)
		for _, a := range attempts {
			if a.Recording() != file {
				continue
			}
			d, err := newDebrief(ctx, a, ground)
			if err != nil {
				return err
			}
			debriefs = append(debriefs, d)
		}
		s, err := newSheet(fmt.Sprint("ground-", i+1), ground, debriefs[start:])
		if err != nil {
			return err
		}
		for _, d := range debriefs[start:] {
			p.Sections = append(p.Sections, d.section(fmt.Sprint("attempt-", len(p.Sections)+1), len(files) > 1, s))
		}
		p.Sheets, p.Damage = append(p.Sheets, s), append(p.Damage, file.Damage()...)
	}

	var span time.Duration
	var strongest int
	for _, d := range debriefs {
		span, strongest = max(span, d.end), max(strongest, d.strongest())
	}
	for i, d := range debriefs {
		p.Sections[i].Chart = d.chart(span, strongest)
	}
	if len(debriefs) > 1 {
		p.Comparison = compare(debriefs, p.Sections)
	}
	layout, err := template.New("report").Parse(reportHTML)
	if err != nil {
		return err
	}
	return layout.Execute(w, p)
}

// section leaves the chart for later, as its axes depend on the other attempts.
func (d *debrief) section(id string, nameFile bool, ground *sheet) section {
	name := filepath.Base(d.file.Path)
	s := section{
		ID: id, Title: fmt.Sprint("Attempt ", d.Number), Began: "From the start", Result: "No result", Reason: "stopped at " + recording.Clock(d.end),
		Trainees: d.trainees, Inferred: slices.ContainsFunc(d.kills, func(e cgf.Event) bool { return e.Remote && e.Shot != 0 }),
		Map: d.overlay(ground), Sides: d.sidesTable(), Objectives: d.objectivesTable(), Crews: d.crewsTable(ground.Picture != ""),
		Timeline: d.timelineTable(), Engagements: d.engagementsTable(), Kills: d.killsTable(), Ammunition: d.ammunitionTable(),
		Units: d.unitsTable(), Interventions: d.interventionsTable(),
	}
	s.Fratricide, s.Incidents = d.fratricideTable()
	if nameFile && len(d.file.Attempts) == 1 {
		s.Title = name
	} else if nameFile {
		s.Title = fmt.Sprintf("%s, attempt %d", name, d.Number)
	}
	if d.ended != nil {
		s.Result, s.Reason = d.ended.Text, "at "+d.clock(d.ended.Tick)+aside(d.ended.Reason)
	}
	if d.Parent != 0 {
		s.Began = fmt.Sprintf("From attempt %d at %s%s", d.Parent, d.clock(d.Fork), aside(d.Note))
	} else if d.Forked {
		s.Began = fmt.Sprintf("From %s at %s%s", d.Origin, d.clock(d.Fork), aside(d.Note))
	}
	s.Facts = []string{name, "length " + recording.Clock(d.end), fmt.Sprint("seed ", d.file.Seed)}
	if !d.file.Start.IsZero() {
		s.Facts = append(s.Facts, "0:00 is "+d.file.Start.Format("15:04 MST on 2 January 2006"))
	}
	if d.Forked {
		s.Facts = append(s.Facts, s.Began)
	}
	return s
}
