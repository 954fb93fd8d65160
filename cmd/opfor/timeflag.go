package main

import (
	"time"

	"github.com/opfor/opfor/scenario/exercise"
)

// timeFlag is a flag for a simulated time, such as 12m or 12:05.
type timeFlag time.Duration

func (t *timeFlag) Set(text string) error {
	parsed, err := exercise.ParseTime(text)
	*t = timeFlag(parsed)
	return err
}

func (t *timeFlag) String() string {
	if *t == 0 {
		return ""
	}
	return time.Duration(*t).String()
}

func (t *timeFlag) Type() string { return "TIME" }
