package review

import (
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
)

// writeCapture writes what a replay would send: every entity and shot, remote ones included, and the radio traffic.
func (x *exporter) writeCapture() error {
	scene := federate.Scene{Map: x.file.Map, Catalog: x.file.Catalog, Step: x.file.Step}
	capture, err := dis.NewCapture(x.out, dis.Options{}, scene, x.file.Created)
	if err != nil {
		return err
	}
	for m := range x.Moments(x.file.Tick(x.From), x.file.Tick(x.Until)) {
		if err := capture.Publish(m.Frame, m.Events); err != nil || x.stopped() {
			return err
		}
		for _, d := range m.Traffic {
			capture.Relay(d.Data)
		}
	}
	return capture.Close()
}
