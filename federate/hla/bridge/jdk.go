package bridge

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed java
var program embed.FS

func setupErrorf(format string, arguments ...any) error {
	return SetupError(fmt.Sprintf(format, arguments...))
}

// expandClasspath checks each entry, since Java passes over a missing one in silence. A directory
// stands for its classes and its jars.
func expandClasspath(classpath string) ([]string, error) {
	var entries []string
	for _, entry := range filepath.SplitList(classpath) {
		if entry == "" {
			continue
		}
		if name := filepath.Base(entry); name == "*" || name == "*.jar" {
			entry = filepath.Dir(entry)
		}
		path, err := filepath.Abs(entry)
		if err != nil {
			return nil, err
		}
		info, err := os.Stat(path)
		if err != nil {
			return nil, setupErrorf("the RTI's classpath names %s: %v", entry, errors.Unwrap(err))
		}
		entries = append(entries, path)
		if info.IsDir() {
			entries = append(entries, filepath.Join(path, "*"))
		}
	}
	if len(entries) == 0 {
		return nil, SetupError("a Java RTI needs its vendor's jars; name them with --rti-classpath")
	}
	return entries, nil
}

func joinClasspath(entries []string) string {
	return strings.Join(entries, string(filepath.ListSeparator))
}

// A jdk is the paths of a Java compiler and of the launcher beside it.
type jdk struct{ javac, java string }

func findJDK() (jdk, error) {
	name, where := "javac", "on the PATH"
	if home := os.Getenv("JAVA_HOME"); home != "" {
		name, where = filepath.Join(home, "bin", name), "in JAVA_HOME, "+home
	}
	javac, err := exec.LookPath(name)
	if err == nil {
		// The java on the PATH may be older than the javac there, and unable to run what that makes.
		javac, err = filepath.EvalSymlinks(javac)
	}
	if err != nil {
		return jdk{}, setupErrorf("a Java RTI needs a JDK, version 8 or later, and there is no javac %s; install one, or point JAVA_HOME at it", where)
	}
	java, err := exec.LookPath(filepath.Join(filepath.Dir(javac), "java"))
	if err != nil {
		return jdk{}, setupErrorf("there is no java beside %s; point JAVA_HOME at a whole JDK", javac)
	}
	return jdk{javac, java}, nil
}

// compile returns a directory that holds the program's classes. It is kept in the user's cache, so
// that rejoining a federation does not wait for the compiler.
func (k jdk) compile(ctx context.Context, classpath []string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", setupErrorf("no place to compile the Java bridge: %v", err)
	}
	cache = filepath.Join(cache, "opfor", "bridge")
	key, err := k.fingerprint(classpath)
	if err != nil {
		return "", err
	}
	built := filepath.Join(cache, key)
	classes := filepath.Join(built, "java")
	if _, err := os.Stat(classes); err == nil {
		return classes, nil
	}

	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", setupErrorf("no place to compile the Java bridge: %v", err)
	}
	draft, err := os.MkdirTemp(cache, "draft")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(draft)
	if err := k.compileIn(ctx, draft, classpath); err != nil {
		return "", err
	}
	if err := os.Rename(draft, built); err != nil {
		// Another process may have finished first.
		if _, absent := os.Stat(classes); absent != nil {
			return "", err
		}
	}
	return classes, nil
}

// fingerprint names everything on which the compiled classes depend.
func (k jdk) fingerprint(classpath []string) (string, error) {
	compiler, err := os.Stat(k.javac)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	fmt.Fprintln(sum, k.javac, compiler.ModTime().UnixNano(), classpath)
	files, _ := fs.Glob(program, "java/*")
	for _, file := range files {
		content, _ := program.ReadFile(file)
		sum.Write(content)
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:12]), nil
}

func (k jdk) compileIn(ctx context.Context, dir string, classpath []string) error {
	if err := os.CopyFS(dir, program); err != nil {
		return err
	}
	sources, _ := fs.Glob(program, "java/*.java")
	options := []string{"-J-Duser.language=en", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-nowarn", "-XDignore.symbol.file", "-Xmaxerrs", "3", "-cp", joinClasspath(classpath)}
	javac := exec.CommandContext(ctx, k.javac, append(options, sources...)...)
	javac.Dir = dir
	output, err := javac.CombinedOutput()
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case bytes.Contains(output, []byte("package hla.rti1516e does not exist")):
		return setupErrorf("the class hla.rti1516e.RTIambassador is not in %s; --rti-classpath needs the vendor's jars for IEEE 1516-2010 (HLA Evolved)", joinClasspath(classpath))
	}
	return setupErrorf("%s cannot compile the Java bridge against the RTI's jars (%v):\n%s", k.javac, err, bytes.TrimSpace(output))
}
