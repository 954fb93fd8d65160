package main

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/federate/dis"
	"github.com/opfor/opfor/federate/hla"
)

// hlaFlags are the flags of every command that can join a federation.
type hlaFlags struct {
	hla.Options
	passwordFile string
}

// register must come after the command's Args and RunE are set.
func (h *hlaFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&h.URL, "hla", "", "join the federation at this `ADDRESS`: rti://HOST:PORT/FEDERATION, rtis://… for TLS, or java:FEDERATION")
	flags.StringArrayVar(&h.FOM, "fom", nil, "create it, if need be, with these modules, `FILE...`; by default with Opfor's own")
	flags.StringVar(&h.Name, "federate", "", "join under this `NAME`; by default under one that no other has")
	flags.StringVar(&h.passwordFile, "rti-password-file", "", "the RTI's password is the first line of `FILE`; by default it is "+hla.PasswordVariable)
	flags.StringVar(&h.Authority, "rti-ca", "", "for TLS, trust the certificates in this PEM `FILE`, and not the system's")
	flags.StringVar(&h.Certificate, "rti-cert", "", "for TLS, prove who we are with this PEM certificate `FILE`")
	flags.StringVar(&h.Key, "rti-key", "", "that certificate's PEM key `FILE`, if it is apart")
	flags.StringVar(&h.Settings, "rti-settings", "", "pass this `TEXT` to the RTI as the vendor's settings")
	flags.StringVar(&h.Classpath, "rti-classpath", "", "for java:, the RTI's `JARS`, as a Java classpath")

	// A shell gives --fom only the first of the files that a pattern matches, and the rest come as arguments.
	isModule := func(arg string) bool { return len(h.FOM) > 0 && strings.EqualFold(filepath.Ext(arg), ".xml") }
	validate, run := cmd.Args, cmd.RunE
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		return validate(cmd, slices.DeleteFunc(slices.Clone(args), isModule))
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		for _, arg := range args {
			if isModule(arg) {
				h.FOM = append(h.FOM, arg)
			}
		}
		return run(cmd, slices.DeleteFunc(args, isModule))
	}
}

// options checks the flags, and returns nil if they ask for no federation. The numbers and the policy are shared with DIS.
func (h *hlaFlags) options(cmd *cobra.Command, shared *dis.Options) (o *hla.Options, err error) {
	if !cmd.Flags().Changed("hla") || isOff(h.URL) {
		for _, name := range []string{"fom", "federate", "rti-password-file", "rti-ca", "rti-cert", "rti-key", "rti-settings", "rti-classpath"} {
			if cmd.Flags().Changed(name) {
				return nil, usagef("--%s needs --hla", name)
			}
		}
		return nil, nil
	}
	h.Site, h.Application, h.Policy, h.Log = shared.Site, shared.Application, shared.Policy, cmd.ErrOrStderr()
	if err := h.Check(); err != nil {
		return nil, usageError{err}
	}
	h.Password, err = hla.ReadPassword(h.passwordFile)
	return &h.Options, err
}

// networks checks the flags of both protocols, and returns nil for one that is not to be used. Unless it is named, DIS is used
// only where it is usual and there is no HLA.
func networks(cmd *cobra.Command, n *networkFlags, h *hlaFlags, usual bool) (overDIS *dis.Options, overHLA *hla.Options, err error) {
	off := isOff(n.Address)
	if off && n.Listen != "" {
		return nil, nil, usagef("--dis-listen cannot go with --dis off")
	}
	if off {
		n.Address = dis.DefaultAddress
	}
	checked := n.check(cmd)
	overHLA, err = h.options(cmd, &n.Options)
	if !off && (usual && overHLA == nil || cmd.Flags().Changed("dis") || n.Listen != "") {
		overDIS = &n.Options
	}
	return overDIS, overHLA, cmp.Or(checked, err)
}
