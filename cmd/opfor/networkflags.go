package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
)

// networkFlags are the flags of every command that sends DIS.
type networkFlags struct {
	dis.Options
	typeMap string // its file
}

func (n *networkFlags) register(cmd *cobra.Command, addressUsage, exerciseUsage string) {
	flags := cmd.Flags()
	flags.StringVar(&n.Address, "dis", dis.DefaultAddress, addressUsage)
	flags.Uint8Var(&n.Version, "dis-version", dis.DefaultVersion, "the DIS version to write, `6|7`")
	flags.Uint8Var(&n.Exercise, "exercise", 0, exerciseUsage)
	flags.Uint16Var(&n.Site, "site", dis.DefaultSite, "our DIS site number, `N`")
	flags.Uint16Var(&n.Application, "application", 0, "our DIS application number, `N`; by default each process picks its own")
	n.registerChoices(cmd)
}

// check refuses wrong options, and zeroes, which the link would take for its defaults.
func (n *networkFlags) check(cmd *cobra.Command) error {
	for _, name := range []string{"dis", "dis-version", "exercise", "site", "application"} {
		if flag := cmd.Flag(name); flag != nil && flag.Changed && (flag.Value.String() == "0" || flag.Value.String() == "") {
			return usagef("--%s cannot be %q; leave it out for the default", name, flag.Value)
		}
	}
	if err := n.Check(); err != nil {
		return usageError{err}
	}
	if n.typeMap == "" {
		return nil
	}
	var err error
	n.Policy.Types, err = federate.LoadTypeMap(n.typeMap)
	return err
}

// isOff reports whether a flag's value turns its feature off.
func isOff(value string) bool { return strings.EqualFold(value, "off") }
