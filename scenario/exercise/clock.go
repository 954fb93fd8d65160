package exercise

import (
	"cmp"
	"fmt"
	"regexp"
	"time"

	"github.com/opfor/opfor/cgf/quantity"
)

var clockFace = regexp.MustCompile(`^\s*(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)\s*$`)

// ParseTime reads a simulated time: a duration such as "12m 5s", a clock's 12:05, or a bare 0.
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
