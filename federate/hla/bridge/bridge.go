// Package bridge reaches RTIs that have only the Java interface of IEEE 1516-2010.
//
// It compiles the program in the directory java against the vendor's jars, starts it, and speaks the
// HLA 4 Federate Protocol to it over pipes. The program turns each call into the vendor's, and each
// callback into the protocol's. It ends when its input does, so it cannot outlive this process.
package bridge

import (
	"context"
	"io"
	"net"

	"github.com/opfor/opfor/federate/hla/fedpro"
)

// Options say which RTI to load.
type Options struct {
	// Classpath lists the vendor's jars, or directories of them, separated as in PATH.
	Classpath string
	// Settings is the vendor's local settings designator, passed on unchanged.
	Settings string
	// Log, if set, receives what Java and the vendor's code print.
	Log io.Writer
}

// A SetupError reports a missing JDK, jar or class. Trying again will not help.
type SetupError string

func (e SetupError) Error() string { return string(e) }

// Connect starts a Java process and connects it to the vendor's RTI. Closing the client ends the
// process, and if the process dies the client ends. The context bounds only this call.
func Connect(ctx context.Context, options Options) (*fedpro.Client, error) {
	classpath, err := expandClasspath(options.Classpath)
	if err != nil {
		return nil, err
	}
	kit, err := findJDK()
	if err != nil {
		return nil, err
	}
	classes, err := kit.compile(ctx, classpath)
	if err != nil {
		return nil, err
	}
	java, err := start(kit.java, append([]string{classes}, classpath...), options.Log)
	if err != nil {
		return nil, err
	}
	client, err := fedpro.Connect(ctx, fedpro.Options{
		Address:  "the Java bridge",
		Settings: options.Settings,
		Dial:     func(context.Context) (net.Conn, error) { return java.conn, nil },
		Resume:   -1,
	})
	if err != nil {
		return nil, java.abandon(err)
	}
	return client, nil
}
