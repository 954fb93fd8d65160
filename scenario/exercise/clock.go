package exercise

import (
	"cmp"
	"fmt"
	"regexp"
	"time"

	"github.com/opfor/opfor/cgf/quantity"
)

// Clock writes a simulated time as people read it: 12:05, or 1:12:05.
func Clock(t time.Duration) string {
	seconds := int(t / time.Second)
	if seconds >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", seconds/3600, seconds/60%60, seconds%60)
	}
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}

var clockFace = regexp.MustCompile(`^\s*(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)\s*$`)

// ParseTime reads a simulated time: a duration such as "12m 5s", what Clock writes, or a bare 0.
func ParseTime(text string) (time.Duration, error) {
	if text == "0" {
		return 0, nil
	}
	if part := clockFace.FindStringSubmatch(text); part != nil {
		text = fmt.Sprintf("%sh %smin %ss", cmp.Or(part[1], "0"), part[2], part[3])
	}
	t, err := quantity.Duration(text)
	if t < 0 {
		return 0, fmt.Errorf("%s is before the start", text)
	}
	return t, err
}
