package main

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/opfor/opfor/scenario/doctest"
)

func init() { doctrineCommands = append(doctrineCommands, newDoctrineTestCommand) }

func newDoctrineTestCommand() *cobra.Command {
	var (
		options = doctest.Options{Release: version}
		seed    uint64
		library bool
		asJSON  bool
	)
	cmd := &cobra.Command{
		Use:   "test [FOLDER|FILE|NAME]...",
		Short: "Run tests of doctrine over many seeds",
		Long: `Test runs Lua tests, each of which sets up a small situation, plays it over many seeds and checks the outcome.
It takes folders, in which it finds every NAME_test.lua; files; and the names of library doctrines. With none, it runs the
tests under the current folder or, if there are none, the library's. It exits with 1 if any fails.`,
		Example: "  opfor doctrine test\n  opfor doctrine test raid_test.lua --run \"slips away\" --seed 7 --record runs\n  opfor doctrine test delay --seeds 200",
		RunE: func(cmd *cobra.Command, targets []string) error {
			if cmd.Flags().Changed("seed") {
				options.Seed = &seed
			}
			if cmd.Flags().Changed("seeds") && (options.Seeds < 1 || options.Seeds > doctest.MaxSeeds) {
				return usagef("--seeds takes from 1 to %d", doctest.MaxSeeds)
			}
			files, err := findTests(cmd, targets, library)
			if err != nil {
				return err
			}
			var passed, failed int
			for _, file := range files {
				doctest.Run(cmd.Context(), file, options, func(result doctest.Result) {
					if result.OK {
						passed++
					} else {
						failed++
					}
					if asJSON {
						err = errors.Join(err, printJSON(cmd.OutOrStdout(), result))
					} else {
						printTest(cmd.OutOrStdout(), file, result)
					}
				})
				if err = errors.Join(err, cmd.Context().Err()); err != nil {
					return err
				}
			}
			switch {
			case failed > 0:
				return fmt.Errorf("%d failed, %d passed", failed, passed)
			case passed == 0:
				return fmt.Errorf("no test has %q in its name", options.Match)
			case !asJSON:
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%d passed\n", passed)
			}
			return err
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Match, "run", "", "run only the tests with this `TEXT` in their names")
	flags.Uint64Var(&seed, "seed", 0, "play only this seed")
	flags.IntVar(&options.Seeds, "seeds", 0, "play so many seeds, in place of what each test asks for")
	flags.StringVar(&options.Record, "record", "", "save a recording and a picture of each situation's first seed in this `FOLDER`")
	flags.BoolVar(&library, "library", false, "run the library's tests")
	flags.BoolVar(&asJSON, "json", false, "print one JSON object a test")
	cmd.MarkFlagsMutuallyExclusive("seed", "seeds")
	return cmd
}

func findTests(cmd *cobra.Command, targets []string, library bool) (files []doctest.File, err error) {
	if len(targets) == 0 && !library {
		if files, err = doctest.Find("."); err != nil || len(files) > 0 {
			return files, err
		}
		fmt.Fprintln(cmd.ErrOrStderr(), "note: there is no NAME_test.lua under this folder, so these are the library's tests")
	}
	if library || len(targets) == 0 {
		files = doctest.Library()
	}
	for _, target := range targets {
		found, err := doctest.Find(target)
		if err != nil {
			return nil, err
		} else if len(found) == 0 {
			return nil, fmt.Errorf("there is no NAME_test.lua under %s; opfor new writes one to start from", target)
		}
		files = append(files, found...)
	}
	return files, nil
}

func printTest(out io.Writer, file doctest.File, result doctest.Result) {
	verdict, title := "ok  ", strings.TrimSuffix(result.File+": "+result.Name, ": ")
	if !result.OK {
		verdict = "FAIL"
	}
	fmt.Fprintf(out, "%s  %s (runs: %d, %.1f s)\n", verdict, title, result.Runs, result.Seconds)
	detail := func(text string) { fmt.Fprintln(out, "      "+strings.ReplaceAll(text, "\n", "\n        ")) }
	for _, line := range result.Printed {
		detail(line)
	}
	for _, p := range result.Problems {
		detail(p.Error())
	}
	for _, path := range result.Saved {
		detail("saved " + path)
	}
	if result.OK || result.Runs == 0 && result.Seed == nil || len(result.Saved) > 0 {
		return
	}
	again := "opfor doctrine test " + quoted(file.Target)
	if result.Name != "" {
		again += " --run " + quoted(result.Name)
	}
	if result.Seed != nil {
		again += fmt.Sprintf(" --seed %d", *result.Seed)
	}
	detail("for a recording and a picture: " + again + " --record runs")
}

var plainWord = regexp.MustCompile(`^[\w./-]+$`)

// quoted returns a text as one word for a shell.
func quoted(text string) string {
	switch {
	case plainWord.MatchString(text):
		return text
	case !strings.ContainsAny(text, "\"$`\\!"):
		return `"` + text + `"`
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
