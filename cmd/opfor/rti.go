package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"log"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/federate/hla"
	"github.com/opfor/opfor/federate/hla/rti"
)

func init() { commands = append(commands, newRTICommand) }

// rtiLogQueue is how many lines may wait for a terminal that has stopped taking them.
const rtiLogQueue = 4096

func newRTICommand() *cobra.Command {
	var (
		options                        rti.Options
		passwordFile, certificate, key string
	)
	cmd := &cobra.Command{
		Use:   "rti",
		Short: "Run the built-in HLA RTI",
		Long: `Run the built-in RTI, which serves the HLA 4 Federate Protocol, until Ctrl-C.

On any address but loopback it needs a password, from --password-file or from ` + hla.PasswordVariable + `.`,
		Example: `  opfor rti
  opfor rti --listen 0.0.0.0:15165 --password-file secret.txt --tls-cert rti.crt --tls-key rti.key`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if options.Timeout <= 0 || options.Resume <= 0 {
				return usagef("--timeout and --resume must be more than zero")
			}
			if options.Password, err = hla.ReadPassword(passwordFile); err != nil {
				return err
			}
			if certificate != "" {
				pair, err := tls.LoadX509KeyPair(certificate, key)
				if err != nil {
					return fmt.Errorf("cannot use the certificate %s with the key %s: %w", certificate, key, err)
				}
				options.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
			}
			return serveRTI(cmd, options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Address, "listen", rti.DefaultAddress, "listen on this `HOST:PORT`")
	flags.StringVar(&passwordFile, "password-file", "", "require the password that is the first line of `FILE`")
	flags.StringVar(&certificate, "tls-cert", "", "serve TLS with this PEM certificate `FILE`")
	flags.StringVar(&key, "tls-key", "", "the certificate's PEM key `FILE`")
	flags.StringVar(&options.Saves, "saves", "", "keep federation saves in `FOLDER`, so that they outlast the RTI")
	flags.DurationVar(&options.Timeout, "timeout", rti.DefaultTimeout, "silence after which a connection counts as broken")
	flags.DurationVar(&options.Resume, "resume", rti.DefaultResume, "time that a federate has to reconnect before it is resigned")
	cmd.MarkFlagsRequiredTogether("tls-cert", "tls-key")
	return cmd
}

func serveRTI(cmd *cobra.Command, options rti.Options) error {
	lines := make(chan string, rtiLogQueue)
	options.Log = func(line string) {
		select {
		case lines <- line:
		default:
		}
	}
	server, err := rti.Listen(options)
	if errors.Is(err, rti.ErrNeedsPassword) {
		return usagef("%w: give --password-file, or set %s", err, hla.PasswordVariable)
	}
	if err != nil {
		return err
	}
	defer server.Close()

	scheme := "rti"
	if options.TLS != nil {
		scheme = "rtis"
	} else if options.Password != "" {
		fmt.Fprintln(cmd.ErrOrStderr(), "Without --tls-cert, the password and the traffic travel unencrypted.")
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Listening. Join with --hla %s://%s/FEDERATION\n", scheme, server.Addr())
	logger := log.New(cmd.OutOrStdout(), "", log.Ltime)
	for {
		select {
		case line := <-lines:
			logger.Print(line)
		case <-cmd.Context().Done():
			return nil
		}
	}
}
