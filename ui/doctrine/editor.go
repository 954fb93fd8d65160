// Package doctrine is the page on which scripts are edited, and the state diagram that it shares with a running exercise.
package doctrine

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf/problem"
	"github.com/opfor/opfor/scenario/edit"
	"github.com/opfor/opfor/scripts"
	"github.com/opfor/opfor/ui/prompt"
	"github.com/opfor/opfor/ui/situation"
	"github.com/opfor/opfor/ui/text"
)

// Host is what an editor needs of the window round it. Each function is called on the UI goroutine.
type Host struct {
	Window   fyne.Window
	Recovery string            // the folder in which unsaved scripts are kept safe from a crash
	Folder   func() string     // where new scripts go
	Changed  func()            // the title, or whether there is unsaved work
	Saved    func(path string) // a script's file has changed, here or in another editor
}

// Editor is the page. It is for the UI goroutine.
type Editor struct {
	host    Host
	scripts []*edit.Script // the files that are open, then the library
	current *edit.Script

	typed    atomic.Pointer[behavior.Script]
	checks   situation.Pulse
	problems problem.List

	list, problemList *widget.List
	title, verdict    *widget.Label
	sheet             *fyne.Container
	code              *code
	diagram           *Diagram
}

// How often what is typed is checked, the most of the time that it may take, and how often files are looked at.
const (
	checkInterval = 300 * time.Millisecond
	checkShare    = 0.5
	watchInterval = time.Second
)

// drills is the file of what the library's doctrines share. It is there to be read, and is no doctrine to be checked.
const drills = "drills.lua"

// NewEditor returns an editor with the library open, which works until the context ends. Call Content before anything else.
func NewEditor(ctx context.Context, host Host) *Editor {
	e := &Editor{host: host, checks: situation.NewPulse()}
	for _, d := range behavior.Library() {
		e.scripts = append(e.scripts, edit.NewScript(d.File, d.Source))
	}
	e.current, e.scripts = e.scripts[0], append(e.scripts, edit.NewScript(drills, scripts.Drills))
	go e.checks.Serve(ctx, checkInterval, checkShare, e.check)
	go func() {
		for tick := time.Tick(watchInterval); ctx.Err() == nil; <-tick {
			fyne.DoAndWait(e.followDisk)
		}
	}()
	return e
}

// Content builds the page's widgets, in the language in use.
func (e *Editor) Content() fyne.CanvasObject {
	e.list = widget.NewList(func() int { return len(e.scripts) }, newLine, func(i widget.ListItemID, row fyne.CanvasObject) {
		label := row.(*widget.Label)
		label.TextStyle.Bold = e.scripts[i].File() != ""
		label.SetText(titleOf(e.scripts[i]))
	})
	e.list.HideSeparators = true
	e.list.OnSelected = func(i widget.ListItemID) {
		if e.scripts[i] != e.current {
			e.show(e.scripts[i])
		}
	}
	e.problemList = widget.NewList(func() int { return len(e.problems) }, newLine, func(i widget.ListItemID, row fyne.CanvasObject) {
		row.(*widget.Label).SetText(text.F("Line %d: %s", e.problems[i].Line, e.problems[i].Message))
	})
	e.problemList.OnSelected = func(i widget.ListItemID) {
		e.problemList.Unselect(i)
		e.code.goTo(e.host.Window, e.problems[i].Line)
	}
	e.title, e.verdict = &widget.Label{Truncation: fyne.TextTruncateEllipsis}, &widget.Label{TextStyle: fyne.TextStyle{Bold: true}}
	e.sheet, e.diagram = container.NewStack(), NewDiagram()
	e.diagram.OnState = func(source string) {
		_, line := SplitSource(source)
		e.code.goTo(e.host.Window, line)
	}
	e.show(e.current)
	e.list.ScrollToTop() // having no height yet, it has scrolled past what is selected

	files := container.NewGridWithColumns(2,
		widget.NewButtonWithIcon(text.T("New"), theme.DocumentCreateIcon(), func() { e.add(edit.NewScript("doctrine.lua", starter)) }),
		widget.NewButtonWithIcon(text.T("Open…"), theme.FolderOpenIcon(), func() {
			prompt.Open(e.host.Window, e.host.Folder(), []string{".lua"}, func(path string) { e.Open(path, 0) })
		}))
	tools := container.NewHBox(
		widget.NewButtonWithIcon(text.T("Save"), theme.DocumentSaveIcon(), func() { e.Save(nil) }),
		widget.NewButtonWithIcon(text.T("Open in my editor"), theme.ComputerIcon(), e.openOutside))
	middle := &container.Split{
		Leading:  container.NewBorder(container.NewBorder(nil, nil, nil, tools, e.title), nil, nil, nil, e.sheet),
		Trailing: container.NewBorder(e.verdict, nil, nil, nil, e.problemList), Offset: 0.84,
	}
	rest := &container.Split{Horizontal: true, Leading: middle, Trailing: container.NewVScroll(e.diagram), Offset: 0.72}
	return &container.Split{Horizontal: true, Leading: container.NewBorder(files, nil, nil, nil, e.list), Trailing: rest, Offset: 0.15}
}

const starter = `-- Goes to a place, and fights from cover there.
return doctrine {
  params = {
    goal = param.point "where to go",
  },
  initial = "advance",
  states = {
    advance = {
      enter = function(unit) unit:move_to(unit.params.goal) end,
      on = { done = "hold", failed = "hold" },
    },
    hold = {
      enter = function(unit) unit:take_cover() end,
    },
  },
}
`

func newLine() fyne.CanvasObject { return &widget.Label{Truncation: fyne.TextTruncateEllipsis} }

func titleOf(s *edit.Script) string {
	if s.Modified() {
		return s.Title() + " *"
	}
	return s.Title()
}

// Title returns the name of the script that is shown, with a star if it has unsaved changes.
func (e *Editor) Title() string { return titleOf(e.current) }

// SplitSource splits FILE:LINE. The line is 0 if there is none.
func SplitSource(source string) (file string, line int) {
	if i := strings.LastIndex(source, ":"); i >= 0 {
		if line, err := strconv.Atoi(source[i+1:]); err == nil {
			return source[:i], line
		}
	}
	return source, 0
}

// Open shows a file by its absolute path, or else the library's doctrine of a name, at a line unless that is 0.
func (e *Editor) Open(name string, line int) {
	i := slices.IndexFunc(e.scripts, func(s *edit.Script) bool {
		return s.File() == name || s.File() == "" && strings.TrimSuffix(s.Title(), ".lua") == strings.TrimSuffix(name, ".lua")
	})
	if i >= 0 {
		e.show(e.scripts[i])
	} else if s, err := edit.OpenScript(name); err == nil {
		e.add(s)
	} else {
		prompt.Fail(e.host.Window, text.T("Cannot open the file"), err)
		return
	}
	if line > 0 {
		e.code.goTo(e.host.Window, line)
	}
}

// Restore shows a script that was recovered after a crash.
func (e *Editor) Restore(s *edit.Script) {
	e.add(s)
	e.safeguard(s)
}

func (e *Editor) add(s *edit.Script) {
	e.scripts = slices.Insert(e.scripts, 0, s)
	e.show(s)
}

func (e *Editor) safeguard(s *edit.Script) {
	if err := s.KeepRecovery(e.host.Recovery); err != nil {
		e.title.SetText(err.Error())
	}
}

func (e *Editor) show(s *edit.Script) {
	e.current, e.problems = s, nil
	e.code = newCode(s.Text(), func(source string) {
		before := s.Modified()
		if s.SetText(source); s.Modified() != before {
			e.retitle()
			e.safeguard(s)
		}
		e.recheck()
	})
	e.sheet.Objects = []fyne.CanvasObject{e.code.scroll}
	e.sheet.Refresh()
	e.diagram.Set(nil, "")
	e.retitle()
	e.list.Select(slices.Index(e.scripts, s))
	e.recheck()
}

func (e *Editor) retitle() {
	if e.title.Text = e.current.File(); e.title.Text == "" {
		e.title.Text = text.T("Saving makes a file of your own.")
	}
	e.title.Refresh()
	e.list.Refresh()
	e.host.Changed()
}

func (e *Editor) recheck() {
	name := filepath.Base(e.current.Title())
	e.typed.Store(&behavior.Script{Name: name, File: name, Source: e.current.Text()})
	if name == drills {
		e.verdict.SetText("")
		e.problemList.Refresh()
	} else {
		e.checks.Ask()
	}
}

// check compiles what was last typed, beside the window. While it has errors, the diagram stays as it last was.
func (e *Editor) check() {
	script := e.typed.Load()
	var problems problem.List
	compiled, err := behavior.Compile(*script)
	if problems.Include(err, script.File, 0); err == nil {
		problems = compiled.Warnings
	}
	fyne.Do(func() {
		if e.typed.Load() != script {
			return
		}
		e.problems, e.verdict.Text, e.verdict.Importance = problems, text.T("No problems"), widget.SuccessImportance
		if len(problems) > 0 {
			e.verdict.Text, e.verdict.Importance = text.F("Problems: %d", len(problems)), widget.DangerImportance
		}
		if err == nil {
			e.diagram.Set(compiled, "")
		}
		e.verdict.Refresh()
		e.problemList.Refresh()
		e.code.mark(problems)
	})
}
