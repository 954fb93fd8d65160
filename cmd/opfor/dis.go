package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/dis"
)

func init() { commands = append(commands, newDISCommand) }

func newDISCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "dis", Short: "Look at, record and diagnose DIS traffic"}
	cmd.AddCommand(newDISDumpCommand(), newDISRecordCommand(), newDISDoctorCommand())
	return cmd
}

func newDISDumpCommand() *cobra.Command {
	var (
		d      dump
		listen string
	)
	cmd := &cobra.Command{
		Use:   "dump FILE | --listen HOST:PORT",
		Short: "Print each PDU in a capture or on the network",
		Long:  "Print each PDU in a file (pcap, pcapng or raw PDUs) or on the network. Times are UTC, and heights are above the ellipsoid.",
		Example: `  opfor dis dump exercise.pcap
  opfor dis dump --listen ` + dis.DefaultAddress + ` --json`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if (len(args) == 1) == (listen != "") {
				return usagef("give either a FILE or --listen HOST:PORT, such as --listen %s", dis.DefaultAddress)
			}
			if err := (dis.Options{Listen: listen}).Check(); err != nil {
				return usageError{err}
			}
			d.out, d.messages = bufio.NewWriter(cmd.OutOrStdout()), cmd.ErrOrStderr()
			if listen != "" {
				return d.network(cmd.Context(), listen)
			}
			return d.file(cmd.Context(), args[0])
		},
	}
	cmd.Flags().StringVar(&listen, "listen", "", "listen on this `HOST:PORT` until Ctrl-C")
	cmd.Flags().UintVar(&d.limit, "count", 0, "stop after `N` PDUs")
	cmd.Flags().BoolVar(&d.json, "json", false, "print each PDU as a line of JSON")
	return cmd
}

// dump prints traffic.
type dump struct {
	out      *bufio.Writer
	messages io.Writer
	json     bool
	limit    uint // 0 for none

	printed, malformed uint
	warnings           federate.Warnings
	err                error
}

func (d *dump) file(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for packet, err := range dis.Packets(file) {
		if err != nil {
			d.flush()
			return fmt.Errorf("%s: %w", path, err)
		}
		if d.print(&packet); d.finished() || ctx.Err() != nil {
			break
		}
	}
	if d.sumUp(); d.printed == 0 {
		return fmt.Errorf("%s: holds no well-formed DIS PDU", path)
	}
	return d.err
}

func (d *dump) network(ctx context.Context, address string) error {
	listener, err := dis.Listen(address)
	if err != nil {
		return err
	}
	fmt.Fprintf(d.messages, "Listening on %s.\n", address)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var mu sync.Mutex
	listener.Start(func(datagram []byte, from, to netip.AddrPort) {
		mu.Lock()
		defer mu.Unlock()
		d.print(&federate.Packet{Time: time.Now(), From: from, To: to, Data: datagram})
		if d.flush(); d.finished() {
			stop()
		}
	})
	<-ctx.Done()
	listener.Close()
	if d.sumUp(); listener.Overflowed() > 0 {
		fmt.Fprintf(d.messages, "%d datagrams came faster than they could be printed, and were lost.\n", listener.Overflowed())
	}
	return d.err
}

func (d *dump) finished() bool { return d.err != nil || d.limit > 0 && d.printed == d.limit }

func (d *dump) print(packet *federate.Packet) {
	entries, faults := dis.Entries(packet)
	for _, entry := range entries {
		if d.finished() {
			return
		}
		if d.printed++; d.json {
			d.err = printJSON(d.out, entry)
		} else {
			_, d.err = fmt.Fprintln(d.out, entry)
		}
	}
	for _, fault := range faults {
		d.malformed++
		d.warnings.Addf("skipping a malformed PDU: %v", fault)
	}
}

func (d *dump) flush() {
	if err := d.out.Flush(); err != nil {
		d.err = err
	}
	for _, warning := range d.warnings.Take() {
		fmt.Fprintln(d.messages, warning)
	}
}

func (d *dump) sumUp() {
	d.flush()
	fmt.Fprintf(d.messages, "PDUs: %d, and %d malformed.\n", d.printed, d.malformed)
}
