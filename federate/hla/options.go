package hla

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/opfor/opfor/federate"
	"github.com/opfor/opfor/federate/hla/fedpro"
	"github.com/opfor/opfor/federate/hla/fom"
	"github.com/opfor/opfor/federate/hla/rpr"
)

// DefaultURL is a federation in the built-in RTI on this machine.
const DefaultURL = "rti://127.0.0.1:15164/Opfor"

// Options says how to join a federation. Only the URL is needed.
type Options struct {
	URL  string   // rti://HOST:PORT/FEDERATION, rtis://HOST:PORT/FEDERATION or java:FEDERATION
	FOM  []string // the files of the modules with which to create the federation; by default Opfor's own
	Name string   // of the federate; by default one that no other has

	Password  string
	Authority string // for TLS, a PEM file of the certificates to trust; by default the system's
	// Certificate and Key are PEM files, for an RTI that wants TLS clients to prove themselves.
	Certificate, Key string
	Settings         string    // the vendor's, passed on unchanged
	Classpath        string    // for java:, the jars of the RTI
	Log              io.Writer // for java:, takes what the vendor's library prints; may be nil

	// These count only if there is no DIS beside it.
	Site, Application uint16
	Policy            federate.Policy
}

// PasswordVariable names the environment variable that holds an RTI's password. A flag would show it to other users.
const PasswordVariable = "OPFOR_RTI_PASSWORD"

// ReadPassword returns the first line of a file, or if none is named, the environment's password.
func ReadPassword(file string) (string, error) {
	if file == "" {
		return os.Getenv(PasswordVariable), nil
	}
	text, err := os.ReadFile(file)
	if err != nil {
		return "", fmt.Errorf("cannot read the password: %w", err)
	}
	line, _, _ := strings.Cut(strings.TrimPrefix(string(text), "\ufeff"), "\n")
	if line = strings.TrimSuffix(line, "\r"); line == "" || strings.ContainsRune(line, 0) {
		return "", fmt.Errorf("%s:1: put the password on this line, in UTF-8", file)
	}
	return line, nil
}

// address is what a URL says.
type address struct {
	scheme     string
	host       string // with its port
	federation string
}

// String names the RTI in messages.
func (a address) String() string {
	if a.scheme == "java" {
		return "the Java RTI"
	}
	return "the RTI at " + a.host
}

func parseURL(text string) (address, error) {
	const forms = "rti://HOST:PORT/FEDERATION, rtis://HOST:PORT/FEDERATION for TLS, or java:FEDERATION"
	scheme, rest, _ := strings.Cut(strings.TrimSpace(text), ":")
	a := address{scheme: strings.ToLower(scheme), federation: rest}
	port, remote := map[string]int{"rti": fedpro.Port, "rtis": fedpro.TLSPort}[a.scheme]
	if authority, _, _ := strings.Cut(strings.TrimPrefix(rest, "//"), "/"); strings.Contains(authority, "@") && a.scheme != "java" {
		return a, errors.New("an HLA address cannot hold a password, where others could read it; put it in a file or the environment")
	}
	if remote {
		u, err := url.Parse(a.scheme + ":" + rest)
		if err != nil || u.Hostname() == "" || u.RawQuery != "" || u.Fragment != "" {
			return a, fmt.Errorf("HLA address %q is not %s", text, forms)
		}
		if n, err := strconv.ParseUint(cmp.Or(u.Port(), "1"), 10, 16); err != nil || n == 0 {
			return a, fmt.Errorf("HLA address %q needs a port from 1 to 65535", text)
		}
		a.host, a.federation = net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), strconv.Itoa(port))), strings.Trim(u.Path, "/")
	}
	switch {
	case !remote && a.scheme != "java":
		return a, fmt.Errorf("HLA address %q is not %s", text, forms)
	case a.federation == "":
		return a, fmt.Errorf("HLA address %q names no federation; give one as in %s", text, DefaultURL)
	}
	return a, nil
}

// Check returns what is wrong with the options, without opening anything.
func (o Options) Check() error {
	a, err := parseURL(o.URL)
	switch {
	case err != nil:
		return err
	case a.scheme == "java" && o.Classpath == "":
		return fmt.Errorf("%s needs a classpath: the jars of the RTI", o.URL)
	case a.scheme != "java" && o.Classpath != "":
		return errors.New("a classpath goes only with an HLA address of the form java:FEDERATION")
	case a.scheme != "rtis" && o.Authority+o.Certificate+o.Key != "":
		return errors.New("certificates go only with an HLA address that starts with rtis://")
	case o.Key != "" && o.Certificate == "":
		return errors.New("a TLS key needs its certificate")
	}
	return cmp.Or(federate.CheckNumbers(o.Site, o.Application), o.Policy.Check())
}

func (o Options) tls() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if o.Authority != "" {
		pem, err := os.ReadFile(o.Authority)
		if err != nil {
			return nil, err
		}
		if config.RootCAs = x509.NewCertPool(); !config.RootCAs.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("%s: it holds no certificate in PEM form", o.Authority)
		}
	}
	if o.Certificate != "" {
		pair, err := tls.LoadX509KeyPair(o.Certificate, cmp.Or(o.Key, o.Certificate))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", o.Certificate, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

// modules reads the FOM, and refuses one in which Opfor cannot play.
func (o Options) modules() ([]*fom.Module, error) {
	if len(o.FOM) == 0 {
		return []*fom.Module{rpr.FOM()}, nil
	}
	model, err := fom.Load(o.FOM...)
	if err != nil {
		return nil, err
	}
	if v := rpr.Check(model); len(v.Obstacles) > 0 {
		return nil, fmt.Errorf("cannot play in the FOM given: %s; opfor fom check tells more", listed(v.Obstacles))
	}
	return model.Modules, nil
}

// listed joins the first few of some remarks.
func listed(remarks []string) string {
	const most = 4
	if len(remarks) > most {
		return fmt.Sprintf("%s; and %d more", strings.Join(remarks[:most], "; "), len(remarks)-most)
	}
	return strings.Join(remarks, "; ")
}
