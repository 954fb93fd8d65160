package control

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"github.com/opfor/opfor/federate/dis/doctor"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/text"
)

// diagnose listens to a network, and shows who is there and what is wrong.
func diagnose(w fyne.Window, patient doctor.Patient) {
	listening := text.T("Listening")
	prompt.Work(w, text.T("Listening to the network"), func(ctx context.Context, progress *prompt.Progress) (*doctor.Report, error) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		go func() {
			for began := time.Now(); ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
				progress.Set(listening, float64(time.Since(began))/float64(doctor.DefaultPeriod))
			}
		}()
		return doctor.Listen(ctx, patient, doctor.DefaultPeriod)
	}, func(report *doctor.Report) {
		prompt.Show(w, text.T("Diagnosis"), diagnosis(report), prompt.Choice{Label: text.T("Close")})
	})
}

func diagnosis(report *doctor.Report) fyne.CanvasObject {
	const mostRows = 100 // of each kind; `opfor dis doctor` prints them all
	rows := container.NewVBox()
	for _, f := range report.Findings[:min(len(report.Findings), mostRows)] {
		problem := prompt.Paragraph(f.Problem)
		problem.TextStyle.Bold = true
		rows.Add(problem)
		rows.Add(prompt.Paragraph(text.F("Remedy: %s", f.Remedy)))
	}
	if len(report.Findings) == 0 {
		rows.Add(prompt.Paragraph(text.T("Nothing is wrong.")))
	}
	for _, p := range report.Peers[:min(len(report.Peers), mostRows)] {
		rows.Add(prompt.Paragraph(text.F("%v: exercise %d, version %d, %d entities", p, p.Exercise, p.Version, p.Entities)))
	}
	return rows
}
