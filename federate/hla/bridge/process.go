package bridge

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"
)

const (
	// grace is how long Java has to resign and leave once its input has ended. It allows itself less.
	grace = 6 * time.Second
	// tailSize is how much of Java's latest output is kept to explain its death, in bytes.
	tailSize = 1500
	// exitSetup is the status with which the program reports that it cannot load an RTI.
	exitSetup = 78
)

// A process is the running Java program.
type process struct {
	conn   net.Conn // the client's end; closing it ends the process
	cmd    *exec.Cmd
	output tail
	exited chan struct{}
}

func start(java string, classpath []string, log io.Writer) (*process, error) {
	p := &process{exited: make(chan struct{}), output: tail{log: log}}
	p.cmd = exec.Command(java, "-cp", joinClasspath(classpath), "Bridge")
	p.cmd.Stdout, p.cmd.Stderr = &p.output, &p.output
	// A program that the vendor's code starts may hold the output open after Java has gone.
	p.cmd.WaitDelay = time.Second

	answers, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	if runtime.GOOS == "windows" {
		p.cmd.Stdout = theirs
	} else {
		// Native code and the JVM itself print to standard output, so frames keep off it where they can.
		p.cmd.ExtraFiles = []*os.File{theirs}
		p.cmd.Args = append(p.cmd.Args, "/dev/fd/3")
	}
	calls, err := p.cmd.StdinPipe()
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		answers.Close()
		return nil, setupErrorf("cannot start the Java bridge: %v", err)
	}

	near, far := net.Pipe()
	p.conn = connection{near, p}
	go p.supervise(far, calls, answers)
	return p, nil
}

// supervise carries bytes both ways until either side ends, and then sees that the process is gone.
func (p *process) supervise(client net.Conn, calls io.WriteCloser, answers io.ReadCloser) {
	defer client.Close()
	go func() {
		_, _ = io.Copy(calls, client)
		calls.Close()
		select {
		case <-p.exited:
		case <-time.After(grace):
			_ = p.cmd.Process.Kill()
		}
	}()
	go func() {
		_ = p.cmd.Wait() // ProcessState has the outcome
		close(p.exited)
	}()
	_, _ = io.Copy(client, answers)
	answers.Close()
	calls.Close()
	<-p.exited
}

// abandon ends a process that could not connect, and returns the best account of why not.
func (p *process) abandon(cause error) error {
	p.conn.Close()
	<-p.exited
	if p.cmd.ProcessState.ExitCode() == exitSetup {
		return SetupError(p.output.String())
	}
	if death := (*deathError)(nil); errors.As(cause, &death) {
		return death
	}
	return cause
}

// A deathError reports that Java ended before the client did.
type deathError struct{ state, output string }

func (e *deathError) Error() string {
	if e.output == "" {
		return fmt.Sprintf("the Java process ended (%s)", e.state)
	}
	return fmt.Sprintf("the Java process ended (%s) after printing:\n%s", e.state, e.output)
}

// A connection tells its user why the stream has ended.
type connection struct {
	net.Conn
	process *process
}

func (c connection) Read(b []byte) (int, error) {
	n, err := c.Conn.Read(b)
	return n, c.explain(err)
}

func (c connection) Write(b []byte) (int, error) {
	n, err := c.Conn.Write(b)
	return n, c.explain(err)
}

func (c connection) explain(err error) error {
	if err == nil {
		return nil
	}
	select {
	case <-c.process.exited:
		return &deathError{c.process.cmd.ProcessState.String(), c.process.output.String()}
	default:
		return err
	}
}

// A tail keeps the end of what is written to it, and copies everything to a log.
type tail struct {
	log  io.Writer
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.log != nil {
		_, _ = t.log.Write(b) // a broken log must not stop the RTI
	}
	t.text = append(t.text, b...)
	t.text = t.text[max(0, len(t.text)-tailSize):]
	return len(b), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return string(bytes.TrimSpace(t.text))
}
