package route

import "math"

const (
	pageSize = blockPosts // labels
	none     = -1         // no node, region or parent
)

var unreached = float32(math.Inf(1))

// label is what a search knows about one vertex.
type label struct {
	cost   float32 // of the best way found so far
	parent int32
	closed bool
	fact   fact // a test on the vertex that is too costly to repeat
}

// fact remembers the answer to a question.
type fact uint8

const (
	unknown fact = iota
	no
	yes
)

func factOf(answer bool) fact {
	if answer {
		return yes
	}
	return no
}

type page [pageSize]label

var blankPage = func() (p page) {
	for i := range p {
		p[i] = label{cost: unreached, parent: none}
	}
	return p
}()

// frontier holds one best-first search. Labels come in pages on first use, so the memory that a search takes and clears
// follows the ground that it visits.
type frontier struct {
	pages []*page // by vertex / pageSize; nil until used
	used  []int32 // the indexes of the pages in use
	spare []*page
	heap  []uint64 // priority above vertex, so that ties break the same way every time
}

// reset readies the frontier for a search over so many vertices.
func (f *frontier) reset(vertices int) {
	for _, i := range f.used {
		f.spare = append(f.spare, f.pages[i])
		f.pages[i] = nil
	}
	f.used, f.heap = f.used[:0], f.heap[:0]
	if n := vertices/pageSize + 1; n > len(f.pages) {
		f.pages = make([]*page, n)
	}
}

// label returns a vertex's label, which stays valid until reset.
func (f *frontier) label(v int32) *label {
	p := f.pages[uint32(v)/pageSize]
	if p == nil {
		p = f.openPage(v / pageSize)
	}
	return &p[uint32(v)%pageSize]
}

func (f *frontier) openPage(i int32) *page {
	var p *page
	if last := len(f.spare) - 1; last >= 0 {
		p, f.spare = f.spare[last], f.spare[:last]
	} else {
		p = new(page)
	}
	*p = blankPage
	f.pages[i], f.used = p, append(f.used, i)
	return p
}

// closed reports whether the best way to a vertex has been settled.
func (f *frontier) closed(v int32) bool {
	p := f.pages[uint32(v)/pageSize]
	return p != nil && p[uint32(v)%pageSize].closed
}

// offer queues a vertex if this way to it is the best so far. The estimate is of the cost that remains.
func (f *frontier) offer(v, parent int32, cost, estimate float32) {
	l := f.label(v)
	if cost >= l.cost || l.closed {
		return
	}
	l.cost, l.parent = cost, parent

	// Positive floats order as their bits do.
	entry := uint64(math.Float32bits(cost+estimate))<<32 | uint64(v)
	heap := append(f.heap, entry)
	i := len(heap) - 1
	for i > 0 && heap[(i-1)/2] > entry {
		heap[i] = heap[(i-1)/2]
		i = (i - 1) / 2
	}
	heap[i], f.heap = entry, heap
}

// next closes and returns the most promising vertex, or none if no vertex promises a total of limit or less.
func (f *frontier) next(limit float32) (v int32, cost float32) {
	for len(f.heap) > 0 && math.Float32frombits(uint32(f.heap[0]>>32)) <= limit {
		v = int32(uint32(f.heap[0]))
		f.pop()
		if l := f.label(v); !l.closed {
			l.closed = true
			return v, l.cost
		}
	}
	return none, unreached
}

// pop sinks the hole at the top to the bottom without branching on the data, then lets the last entry rise from there.
func (f *frontier) pop() {
	last := len(f.heap) - 1
	heap, entry := f.heap, f.heap[last]
	f.heap = heap[:last]
	i := 0
	for child := 1; child < last; child = 2*i + 1 {
		var right int
		if heap[child+1] < heap[child] {
			right = 1
		}
		heap[i] = heap[child+right]
		i = child + right
	}
	for i > 0 && heap[(i-1)/2] > entry {
		heap[i] = heap[(i-1)/2]
		i = (i - 1) / 2
	}
	heap[i] = entry
}
