package cgf

import (
	"slices"

	"gonum.org/v1/gonum/spatial/r2"

	"github.com/opfor/opfor/cgf/catalog"
	"github.com/opfor/opfor/terrain"
	"github.com/opfor/opfor/terrain/geo"
	"github.com/opfor/opfor/terrain/route"
)

// routeQueue spreads route finding over ticks. A route's tick of delivery follows from its request and the queue before it.
type routeQueue struct {
	Jobs []routeJob
	Last uint32 // job number
	// Busy holds, for units and for single members, the tick up to which searching is booked. A member that needs a way
	// round a house has a lane of its own, so as not to wait behind a thousand orders.
	Busy [2]float64
}

// searchShare is the share of simulated time that each lane spends searching, by the requests' own estimates.
var searchShare = [2]float64{0.12, 0.04}

type routeJob struct {
	Number     uint32
	Unit       UnitID
	Entity     EntityID // 0 for the whole unit's march
	March      uint32   // the number of the march that wants it
	Request    route.Request
	Via        geo.Line // on the way from Request.From to Request.To
	Start, Due Tick
}

// search is a job's result, once done is closed.
type search struct {
	track *track
	done  chan struct{}
}

// legs yields the request for each stretch between the job's points.
func (j *routeJob) legs(yield func(route.Request) bool) {
	leg := j.Request
	for _, p := range append(slices.Clip(j.Via), j.Request.To) {
		leg.To = p
		if !yield(leg) {
			return
		}
		leg.From = p
	}
}

// solve returns nil where there is no route.
func (j *routeJob) solve(planner *route.Planner) *track {
	line := geo.Line{j.Request.From}
	var onRoad []bool
	for leg := range j.legs {
		leg.From = line[len(line)-1] // the planner may have moved the last leg's end
		found, err := planner.Find(leg)
		if err != nil {
			return nil
		}
		line, onRoad = append(line, found.Line[1:]...), append(onRoad, found.OnRoad...)
	}
	return newTrack(line, onRoad)
}

func (w *World) requestRoute(job routeJob) {
	queue := &w.Routes
	lane := 0
	if job.Entity != 0 {
		lane = 1
	}
	var microseconds float64
	for leg := range job.legs {
		microseconds += leg.Effort()
	}
	start := max(queue.Busy[lane], float64(w.Tick()))
	queue.Busy[lane] = start + microseconds/1e6/(w.dt*searchShare[lane])
	queue.Last++
	// A whole tick lies between, so that the search runs beside it.
	job.Number, job.Start, job.Due = queue.Last, Tick(start), Tick(queue.Busy[lane])+2
	queue.Jobs = append(queue.Jobs, job)
}

func (w *World) wanted(job *routeJob) bool { return w.unit(job.Unit).March.Number == job.March }

// startSearches begins, in the background, the jobs whose turn has come.
func (w *World) startSearches() {
	if w.config.Workers == 1 {
		return
	}
	for i := range w.Routes.Jobs {
		if job := &w.Routes.Jobs[i]; job.Start == w.Tick() && w.wanted(job) {
			s := &search{done: make(chan struct{})}
			w.searches[job.Number] = s
			go func(job routeJob, planner *route.Planner) {
				s.track = job.solve(planner)
				close(s.done)
			}(*job, w.config.Planner)
		}
	}
}

// deliverRoutes hands over the routes that are due, waiting for them or finding them now if it must.
func (w *World) deliverRoutes() {
	jobs, kept := w.Routes.Jobs, 0
	for i := range jobs {
		job := &jobs[i]
		if job.Due > w.Tick() {
			if kept != i {
				jobs[kept] = *job
			}
			kept++
			continue
		}
		s := w.searches[job.Number]
		delete(w.searches, job.Number)
		if !w.wanted(job) {
			continue
		}
		w.state.Stats.Routes++
		if s == nil {
			w.receiveRoute(job, job.solve(w.config.Planner))
		} else {
			<-s.done
			w.receiveRoute(job, s.track)
		}
	}
	clear(jobs[kept:])
	w.Routes.Jobs = jobs[:kept]
}

// prepareRoutes has the planner do its groundwork now, rather than in the tick of the first order.
func (w *World) prepareRoutes() {
	var places [terrain.Ship + 1][]r2.Vec
	for i := range w.Units {
		if u := &w.Units[i]; len(u.Members) > 0 && !u.External && u.Domain != catalog.Air {
			places[u.Mobility] = append(places[u.Mobility], u.Center)
		}
	}
	for mobility, near := range places {
		if len(near) > 0 {
			w.config.Planner.Prepare(terrain.Mobility(mobility), near...)
		}
	}
}
