package pdu

import "time"

// Timestamp is a time past the hour in its upper 31 bits. Its lowest bit is set if that is by UTC, and clear if it is only by
// the sender's own clock.
type Timestamp uint32

const timestampUnit = float64(time.Hour) / (1 << 31) // nanoseconds

// RelativeTimestamp returns the timestamp of a moment, without the claim that the clock is right.
func RelativeTimestamp(t time.Time) Timestamp { return TimestampAt(t.Sub(t.Truncate(time.Hour))) }

// TimestampAt returns the relative timestamp of a time past the hour.
func TimestampAt(pastHour time.Duration) Timestamp {
	return Timestamp(float64(pastHour)/timestampUnit) << 1
}

// Absolute is the bit of a timestamp that says that it is by UTC.
const Absolute Timestamp = 1

// PastHour returns the time since the hour began.
func (t Timestamp) PastHour() time.Duration { return time.Duration(float64(t>>1) * timestampUnit) }

// ClockTime is a date and time.
type ClockTime struct {
	Hour     int32     `json:"hour"` // since 1970
	PastHour Timestamp `json:"past_hour"`
}

// ClockTimeOf returns the clock time of a moment.
func ClockTimeOf(t time.Time) ClockTime {
	return ClockTime{int32(t.Unix() / 3600), RelativeTimestamp(t)}
}

// Time undoes ClockTimeOf.
func (c ClockTime) Time() time.Time {
	return time.Unix(int64(c.Hour)*3600, 0).Add(c.PastHour.PastHour())
}
