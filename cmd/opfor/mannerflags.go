package main

import (
	"errors"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/opfor/opfor/cgf"
	"github.com/opfor/opfor/cgf/quantity"
	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis/pdu"
	"github.com/opfor/opfor/terrain/geo"
)

// registerChoices adds the flags of every command that sends or takes in DIS.
func (n *networkFlags) registerChoices(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&n.Interface, "dis-interface", "", "use the network interface with this `NAME` or address")
	flags.StringVar(&n.typeMap, "dis-map", "", "a `FILE` of the exercise's agreed entity and munition types")
	flags.Func("dis-omit", "neither send nor take in these PDUs, by name or number: `TYPE,...`", eachOf(&n.Omit, pdu.ParseType))
}

// registerSending adds the flags that say how our entities are sent.
func (n *networkFlags) registerSending(cmd *cobra.Command) {
	flags, policy := cmd.Flags(), &n.Policy
	flags.Uint8Var(&n.TTL, "dis-ttl", 0, "let datagrams pass `N` - 1 routers; by default 1 for multicast")
	flags.Func("dis-bandwidth", "send at most this `RATE`, such as 2Mbit/s", into(&n.Bandwidth, parseBandwidth))
	flags.Var(&n.Clock, "dis-clock", "stamp by `auto|absolute|relative` time, or follow the clock of the peer SITE:APPLICATION")
	flags.Func("dis-distance", "send a state when peers are out by this `LENGTH` (default 1m)", into(&policy.Distance, aboveZero(quantity.Length)))
	flags.Func("dis-angle", "or by this `ANGLE` (default 3deg)", into(&policy.Angle, aboveZero(quantity.Angle)))
	flags.Func("dis-heartbeat", "or after this `TIME` (default 5s)", into(&policy.Heartbeat, aboveZero(quantity.Duration)))
	flags.Func("dis-aggregates", "also publish units of this `ECHELON` and above as aggregates", func(text string) error {
		return policy.Aggregates.UnmarshalText([]byte(text))
	})
}

// registerIntake adds the flags that say how remote entities are taken in.
func (n *networkFlags) registerIntake(cmd *cobra.Command) {
	flags, policy := cmd.Flags(), &n.Policy
	flags.StringVar(&n.Listen, "dis-listen", "", "hear DIS on `HOST:PORT`; by default on the port of --dis")
	flags.Func("dis-forces", "take in only entities of these forces: `FORCE,...`", eachOf(&policy.Filter.Forces, func(text string) (f cgf.Force, err error) {
		err = f.UnmarshalText([]byte(text))
		return f, err
	}))
	flags.Func("dis-ignore", "ignore these sites, applications or entities: `SITE[:APPLICATION[:ENTITY]],...`", eachOf(&policy.Filter.Ignore, federate.ParsePattern))
	flags.Func("dis-area", "take in only what is within this `CIRCLE`, such as \"30km around 50.0, 11.55\"", func(text string) error {
		radius, center, found := strings.Cut(strings.ToLower(text), "around")
		if !found {
			return errors.New(`an area is a radius and a position, such as "30km around 50.0, 11.55"`)
		}
		at, err := geo.Parse(center)
		policy.Filter.Center = at.ECEF(0)
		return errors.Join(into(&policy.Filter.Radius, aboveZero(quantity.Length))(radius), err)
	})
	flags.Func("dis-smoothing", "let remote entities glide to a correction over this `TIME|off` (default 0.5s)", into(&policy.Smoothing, parseSmoothing))
	flags.BoolVar(&policy.Clamp, "dis-clamp", false, "put remote land entities on our ground, whatever their height")
}

func into[T any](value *T, parse func(string) (T, error)) func(string) error {
	return func(text string) (err error) {
		*value, err = parse(strings.TrimSpace(text))
		return err
	}
}

func eachOf[T any](values *[]T, parse func(string) (T, error)) func(string) error {
	return func(text string) error {
		for item := range strings.SplitSeq(text, ",") {
			value, err := parse(strings.TrimSpace(item))
			if err != nil {
				return err
			}
			*values = append(*values, value)
		}
		return nil
	}
}

// aboveZero refuses a zero, which would be taken for the default.
func aboveZero[T ~float64 | ~int64](parse func(string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) {
		value, err := parse(text)
		if err == nil && value <= 0 {
			err = errors.New("it must be above zero")
		}
		return value, err
	}
}

func parseBandwidth(text string) (float64, error) {
	rate, unit, err := humanize.ParseSI(strings.Replace(text, "K", "k", 1))
	if unit = strings.TrimSuffix(unit, "/s"); err != nil || rate <= 0 || unit != "bit" && unit != "bps" {
		return 0, errors.New("a bandwidth is in bits a second, such as 256kbit/s or 2Mbit/s")
	}
	return rate, nil
}

func parseSmoothing(text string) (time.Duration, error) {
	if isOff(text) {
		return federate.NoSmoothing, nil
	}
	period, err := quantity.Duration(text)
	if err == nil && (period <= 0 || period > federate.Heartbeat) {
		err = errors.New("it must be off, or above 0 and at most 5 s")
	}
	return period, err
}
