package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/scenario/exercise"
	"github.com/opfor/opfor/scenario/recording"
)

// isCapture reports whether a file starts as pcap, pcapng or PDUs do, and so is no recording.
func isCapture(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const enough = 1 << 17 // bytes, for the first packet
	for _, err := range dis.Packets(io.LimitReader(file, enough)) {
		return !errors.Is(err, dis.ErrNoCapture)
	}
	return true
}

// withCaptureRecorded gives a passing recording of a capture, since HLA cannot carry its PDUs as they are.
func withCaptureRecorded(cmd *cobra.Command, path string, network dis.Options, out *display, use func(*recording.Attempt) error) error {
	folder, err := os.MkdirTemp("", "opfor-replay-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	o := exercise.OverhearOptions{DIS: network, Name: path, Record: filepath.Join(folder, "capture.opfor"), Release: version, Warn: out.notify}
	if err := withCapture(cmd, path, func(packets traffic) error {
		o.DIS.Exercise = firstExercise(packets)
		return nil
	}); err != nil {
		return err
	}
	if err := withCapture(cmd, path, func(packets traffic) error {
		_, err := exercise.Overhear(dis.Timeline(packets), o)
		return err
	}); err != nil {
		return err
	}
	return withAttempt(cmd, o.Record, 0, use)
}

// firstExercise returns the exercise of the first entity in some traffic, or 0.
func firstExercise(packets traffic) uint8 {
	for packet, err := range packets {
		if err != nil {
			break // the reading of the whole capture reports it
		}
		for raw, err := range pdu.Split(packet.Data) {
			var state pdu.EntityState
			if err == nil && raw.Type() == pdu.TypeEntityState && state.Decode(raw) == nil {
				return state.Exercise
			}
		}
	}
	return 0
}

func replayCapture(cmd *cobra.Command, path string, o exercise.ReplayOptions, out *display) (exercise.Replayed, error) {
	defer out.finish()
	for _, name := range []string{"attempt", "dis-version", "site", "application", "dis-map", "dis-bandwidth", "dis-clock", "dis-distance", "dis-angle", "dis-heartbeat", "dis-aggregates"} {
		if cmd.Flags().Changed(name) {
			return exercise.Replayed{}, usagef("--%s is for a recording; a capture's PDUs are sent as they are", name)
		}
	}
	if at := cmd.Flag("at"); at.Changed {
		var err error
		if o.From, err = exercise.ParseTime(at.Value.String()); err != nil {
			return exercise.Replayed{}, usageError{err}
		}
	}
	o.DIS.Speed = float64(o.Speed)
	var played dis.Played
	warn := func() {
		for _, warning := range played.Warnings {
			out.notify(warning)
		}
	}
	err := withCapture(cmd, path, func(packets traffic) (err error) {
		played, err = dis.Play(cmd.Context(), packets, *o.DIS, dis.Playing{From: o.From, Until: o.Until, Progress: func(now dis.Played) {
			if played.Sent == 0 {
				out.notify(fmt.Sprintf("%s: replaying to %s as exercise %d", path, o.DIS.Address, now.Exercise))
			}
			played = now
			warn()
			out.status("%s  %s PDUs", clock(now.At.Seconds()), count(now.Sent))
		}})
		return err
	})
	warn()
	return exercise.Replayed{Exercise: played.Exercise, FromSeconds: o.From.Seconds(), UntilSeconds: played.At.Round(time.Millisecond).Seconds(), PDUsSent: played.Sent}, err
}
