// Package control is the page from which a controller runs an exercise. It shows copies taken between ticks, and acts only through
// scenario/exercise and its console, so all that it does is recorded.
package control

import (
	"context"
	"sync/atomic"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"github.com/opfor/opfor/behavior"
	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/exercise/console"
	"github.com/opfor/opfor/scenario/review"
	"github.com/opfor/opfor/ui/doctrine"
	"github.com/opfor/opfor/ui/situation"
	"github.com/opfor/opfor/ui/text"
)

// Host is what a desk needs of the window round it. Each function is called on the UI goroutine.
type Host struct {
	Window    fyne.Window
	Network   Network                             // that the exercise was opened with
	Connected func(Network)                       // the user has changed that
	Edit      func(file string, line int)         // asks for the editor of a doctrine
	Ended     func(s exercise.Summary, err error) // the exercise is over, and its recording closed
}

// Desk is the page. It is for the UI goroutine.
type Desk struct {
	host    Host
	session *Session
	board   *situation.Board

	// The clock has a queue of its own, so that it can be paused while the console waits.
	clock, commands chan func()
	console         *console.Console // run only from its queue
	transcript      transcript

	wanted  atomic.Pointer[interest]
	explain situation.Pulse
	shown   picture // only its status, triggers and bookmarks

	bar      bar
	triggers *widget.List
	states   states
	watched  map[string]bool // the scripts that the exercise reloads by itself
}

// How often the window follows the exercise, and the most of the time that it may take for that.
const (
	frameInterval = 50 * time.Millisecond
	frameShare    = 0.5
	whyInterval   = time.Second
	whyShare      = 0.05
	// peerInterval is for what comes with no tick or event, such as peers that arrive in a pause.
	peerInterval = time.Second
	queued       = 256
)

// New returns the page of a session, whose log begins with some history.
func New(session *Session, history situation.Entries, host Host) *Desk {
	played := session.scenario
	d := &Desk{
		host: host, session: session, board: situation.New(played.Terrain, played.Catalog, session.sides, played.Graphics),
		clock: make(chan func(), queued), commands: make(chan func(), queued), explain: situation.NewPulse(), watched: map[string]bool{},
	}
	d.console = console.New(session.live, &d.transcript)
	d.wanted.Store(new(interest))
	d.board.OnChange, d.board.OnMenu = d.look, d.showMenu
	d.board.Why.OnSource = d.edit
	d.board.Map.OnKey = func(e *fyne.KeyEvent) {
		if e.Name == fyne.KeySpace {
			d.Toggle()
		}
	}
	for _, script := range played.Doctrines {
		if path, own := played.ScriptPath(script.Name); own {
			d.watched[path] = true
		}
	}
	d.board.Log.Keep(history)
	go d.serve()
	return d
}

// Content builds the page's widgets, in the language in use. It must be called at once after New.
func (d *Desk) Content() fyne.CanvasObject {
	board := d.board.Build([]*container.TabItem{
		container.NewTabItem(text.T("States"), d.states.build(d.edit)),
		container.NewTabItem(text.T("Triggers"), d.buildTriggers()),
	}, []*container.TabItem{container.NewTabItem(text.T("Console"), d.buildConsole())})
	d.session.changed.Ask()
	return container.NewBorder(nil, d.buildBar(), nil, nil, board)
}

// Scenario returns what is being run.
func (d *Desk) Scenario() *scenario.Scenario { return d.session.scenario }

// Close ends the exercise, and waits for that. It is for any goroutine.
func (d *Desk) Close() error { return d.session.Close() }

func (d *Desk) serve() {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	for _, queue := range []chan func(){d.clock, d.commands} {
		go func() {
			for {
				select {
				case job := <-queue:
					job()
					d.session.changed.Ask()
				case <-ctx.Done():
					return
				}
			}
		}()
	}
	var p picture
	go d.session.changed.Serve(ctx, frameInterval, frameShare, func() {
		taken := false
		d.session.control(func(c exercise.Control) {
			p.interest, p.news, taken = *d.wanted.Load(), d.session.take(), true
			p.take(c)
		})
		if taken {
			fyne.DoAndWait(func() { d.show(&p) })
		}
	})
	go d.explain.Serve(ctx, whyInterval, whyShare, d.explainSelection)
	for tick := time.Tick(peerInterval); ; {
		select {
		case <-tick:
			var status exercise.Status
			d.session.control(func(c exercise.Control) { status = c.Status() })
			fyne.Do(func() { d.showNetwork(status) })
		case <-d.session.ended:
			fyne.Do(func() { d.host.Ended(d.session.summary, d.session.err) })
			return
		}
	}
}

// enqueue adds a job to a queue. One that is full is stuck behind a long command, and more of the same would not help.
func (d *Desk) enqueue(queue chan func(), job func()) {
	select {
	case queue <- job:
	default:
		d.tell(text.T("The exercise is still busy with earlier commands."))
	}
}

// look passes on a change of selection or viewpoint.
func (d *Desk) look() {
	d.wanted.Store(&interest{d.board.Units(), d.board.Viewpoint()})
	d.session.changed.Ask()
	d.explain.Ask()
}

func (d *Desk) show(p *picture) {
	if p.rewound != nil {
		d.board.Log.Rewind(*p.rewound)
		d.board.Map.ClearEvents()
	}
	d.board.Map.SetRoutes(p.routes)
	d.board.Show(&p.frame, p.effects, p.viewpoint, p.contacts)
	d.board.Log.Append(p.entries)
	if len(p.units) > 0 && (p.status.Time != d.shown.status.Time || len(p.entries.List) > 0) {
		d.explain.Ask()
	}
	d.showTriggers(p.triggers)
	d.shown.status, d.shown.bookmarks = p.status, p.bookmarks
	d.showStatus()
	d.showAlerts(p.entries.List)
	d.states.show(p, d.board.UnitName(p.thinker))
}

// explainSelection reads the recording as it stands, so that the panel says just what `opfor why` will.
func (d *Desk) explainSelection() {
	units := d.wanted.Load().units
	if len(units) == 0 {
		return
	}
	x, err := d.explainUnit(units[0])
	fyne.Do(func() {
		if d.board.Unit() == units[0] {
			d.board.Why.Show(x, err)
		}
	})
}

func (d *Desk) explainUnit(id cgf.UnitID) (*review.Explanation, error) {
	r, err := d.session.live.Recorded()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return situation.Explain(r.Last(), id, r.Time(r.Last().End))
}

func (d *Desk) edit(source string) { d.host.Edit(doctrine.SplitSource(source)) }

// Reload puts a script's file in force, unless the exercise watches it already.
func (d *Desk) Reload(path string) {
	if d.watched[path] {
		return
	}
	d.execute(console.Call{Name: "reload", Args: []behavior.Value{behavior.TextValue(path)}}.String(), func(err error) {
		d.watched[path] = err == nil
	})
}
