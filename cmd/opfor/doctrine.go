package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/behavior"
)

func init() { commands = append(commands, newDoctrineCommand) }

// doctrineCommands holds a constructor for each subcommand of doctrine; each file adds its own.
var doctrineCommands []func() *cobra.Command

func newDoctrineCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "doctrine", Short: "List, draw and test doctrine"}
	for _, command := range doctrineCommands {
		cmd.AddCommand(command())
	}
	return cmd
}

// openDoctrine returns a doctrine of the library, or compiles a .lua file and prints its warnings.
func openDoctrine(cmd *cobra.Command, name string) (*behavior.Doctrine, error) {
	if !strings.EqualFold(filepath.Ext(name), ".lua") {
		return behavior.Builtin(name)
	}
	source, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	d, err := behavior.Compile(behavior.Script{Name: filepath.ToSlash(name), File: name, Source: string(source)})
	if err == nil && len(d.Warnings) > 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), d.Warnings)
	}
	return d, err
}
