package batch

import (
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
)

// Sweep is the values to try for one setting of a unit or a side: a parameter of its doctrine, or its skill, roe and the like.
type Sweep struct {
	Unit, Key string
	Values    []string // as they would be typed in the scenario
}

// Name returns UNIT.KEY.
func (s Sweep) Name() string { return s.Unit + "." + s.Key }

// ParseSweep reads UNIT.KEY=VALUE,VALUE,... A value with a comma in it, such as a position, goes in double quotes.
func ParseSweep(text string) (Sweep, error) {
	name, list, _ := strings.Cut(text, "=")
	dot := strings.LastIndex(name, ".")
	reader := csv.NewReader(strings.NewReader(list))
	reader.TrimLeadingSpace = true
	values, err := reader.Read()
	if dot < 1 || dot == len(name)-1 || err != nil {
		return Sweep{}, fmt.Errorf("%q is not UNIT.KEY=VALUE,VALUE,... as in Red.skill=novice,elite", text)
	}
	for i := range values {
		if values[i] = strings.TrimSpace(values[i]); values[i] == "" {
			return Sweep{}, fmt.Errorf("%q has an empty value", text)
		}
	}
	return Sweep{strings.TrimSpace(name[:dot]), strings.TrimSpace(name[dot+1:]), values}, nil
}

// ParseSeeds reads seeds and ranges of them, such as 1-200 or 3,7,20-29. One that is given twice is run once, since the same
// run again is no more evidence.
func ParseSeeds(text string) (seeds []uint64, err error) {
	seen, total := map[uint64]bool{}, uint64(0)
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseUint(strings.TrimSpace(from), 10, 64)
		last, lastErr := strconv.ParseUint(strings.TrimSpace(to), 10, 64)
		if firstErr != nil || lastErr != nil || last < first {
			return nil, fmt.Errorf("%q is not a seed or a rising range of them, such as 1-200", part)
		}
		if total += min(last-first, MaxRuns) + 1; total > MaxRuns {
			return nil, fmt.Errorf("%s is more than the limit of %d seeds", text, MaxRuns)
		}
		for i := range last - first + 1 {
			if !seen[first+i] {
				seen[first+i], seeds = true, append(seeds, first+i)
			}
		}
	}
	return seeds, nil
}
