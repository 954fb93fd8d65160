package edit

import (
	"sync"
	"sync/atomic"

	"github.com/opfor/opfor/scenario"
	"github.com/opfor/opfor/scenario/edit/tree"
)

// latest runs jobs in the background one at a time, and skips those that a newer one has overtaken.
type latest struct {
	mu      sync.Mutex
	next    func()
	running bool
	idle    sync.WaitGroup
}

func (l *latest) run(job func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.next = job; !l.running {
		l.running = true
		l.idle.Go(func() {
			for job := l.take(); job != nil; job = l.take() {
				job()
			}
		})
	}
}

func (l *latest) take() (job func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	job, l.next, l.running = l.next, nil, l.next != nil
	return job
}

func (l *latest) wait() { l.idle.Wait() }

type checker struct {
	jobs     latest
	sketcher scenario.Sketcher       // used by one check at a time
	checked  atomic.Pointer[Picture] // the last
	outlined *Picture                // used only by the document's goroutine
}

// Check looks the document over in the background, and calls done there. If checks are asked for faster than they can be made,
// only the last is sure to be.
func (d *Document) Check(done func(*Picture)) {
	c, file, content := d.checker, d.Location(), d.current().File
	c.jobs.run(func() { done(c.check(file, content)) })
}

func (c *checker) check(file string, content tree.File) *Picture {
	p := draw(file, content, c.sketcher.Sketch)
	c.checked.Store(p)
	return p
}

// outline returns a picture of the document as it stands, which need not have its ground.
func (d *Document) outline() *Picture { return d.outlineOf(d.current().File) }

func (d *Document) outlineOf(content tree.File) *Picture {
	c := d.checker
	for _, p := range []*Picture{c.checked.Load(), c.outlined} {
		if p != nil && p.Root == content.Root {
			return p
		}
	}
	c.outlined = draw(d.Location(), content, scenario.SketchForces)
	return c.outlined
}

// known returns a recent picture, for what edits seldom change, such as the catalogue.
func (d *Document) known() *Picture {
	if p := d.checker.checked.Load(); p != nil {
		return p
	}
	return d.outline()
}
