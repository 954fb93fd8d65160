package control

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/federate/dis/doctor"
)

func TestADiagnosisGivesEachProblemItsRemedyAndNamesThePeers(t *testing.T) {
	test.NewTempApp(t)
	report := &doctor.Report{
		Peers:    []doctor.Peer{{Exercise: 2, Site: 1, Application: 3001, Version: 6, Entities: 7}},
		Findings: []doctor.Finding{{Problem: "it is in exercise 2", Remedy: "join that"}},
	}
	var lines []string
	for _, row := range diagnosis(report).(*fyne.Container).Objects {
		lines = append(lines, row.(*widget.Label).Text)
	}
	if got := strings.Join(lines, "|"); got != "it is in exercise 2|Remedy: join that|1:3001: exercise 2, version 6, 7 entities" {
		t.Errorf("got %s", got)
	}
}
