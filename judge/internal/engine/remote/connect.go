package remote

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/judge/internal/disk"
	"github.com/gavel/gavel/judge/internal/model"
)

// A Server says how to reach NATS.
type Server struct {
	URL string // or several, with commas; it may hold secrets
	// Credentials is a .creds file, or one with an NKey seed.
	Credentials           string
	CA, Cert, Key         string
	User, Password, Token string
	// AllowUnauthenticated lets a connection beyond loopback do without all of those.
	AllowUnauthenticated bool
}

// A link is a connection that keeps trying to come back.
type link struct {
	*nats.Conn
	js    jetstream.JetStream
	files jetstream.JetStream // the same, with chunkTimeout for each request
	shown string              // the servers, without secrets

	mu        sync.Mutex
	connected context.Context
	drop      context.CancelFunc
}

const unauthenticated = "%s is beyond loopback, and %s; whoever reaches it could run code on workers, read cases and forge verdicts; " +
	"give both sides credentials, or pass --nats-allow-unauthenticated"

// parseURLs reads the URLs. No error quotes them, since they may hold a password.
func (s Server) parseURLs() (shown string, beyondLoopback, authenticates bool, err error) {
	var hosts []string
	everyURLHasUser := true
	for address := range strings.SplitSeq(s.URL, ",") {
		// What has no user, before what has, may be half of a token with a comma in it.
		isTorn := !everyURLHasUser && strings.Contains(address, "@")
		if address = strings.TrimSpace(address); !strings.Contains(address, "://") {
			address = "nats://" + address
		}
		u, err := url.Parse(address)
		if err != nil || isTorn || !isServerURL(u) {
			return "", false, false, errors.New("--nats is not a server's URL; write nats://HOST:PORT or tls://HOST:PORT, " +
				"with %XX for any / ? # or , in a password")
		}
		ip, _ := netip.ParseAddr(u.Hostname())
		isLocal := ip.IsLoopback() || u.Hostname() == "localhost"
		beyondLoopback = beyondLoopback || !isLocal
		hosts = append(hosts, u.Scheme+"://"+u.Host)
		everyURLHasUser = everyURLHasUser && u.User != nil
	}
	return strings.Join(hosts, ","), beyondLoopback, everyURLHasUser || s.Credentials+s.Cert+s.User+s.Token != "", nil
}

func isServerURL(u *url.URL) bool {
	isNATS := u.Scheme == "nats" || u.Scheme == "tls"
	return isNATS && u.Hostname() != "" && strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment == ""
}

func (s Server) options() ([]nats.Option, error) {
	options := []nats.Option{nats.UserInfo(s.User, s.Password), nats.Token(s.Token)}
	if s.Credentials != "" {
		content, err := os.ReadFile(s.Credentials)
		if err != nil {
			return nil, fmt.Errorf("cannot read the credentials %s: %w", s.Credentials, disk.Reason(err))
		}
		option := nats.UserCredentials(s.Credentials)
		if !bytes.Contains(content, []byte("USER JWT")) {
			if option, err = nats.NkeyOptionFromSeed(s.Credentials); err != nil {
				return nil, fmt.Errorf("%s holds neither NATS credentials nor a user's NKey seed; name a .creds or a .nk file", s.Credentials)
			}
		}
		options = append(options, option)
	}
	if (s.Cert == "") != (s.Key == "") {
		return nil, errors.New("a client certificate needs both --nats-cert and --nats-key")
	}
	if s.Cert != "" {
		options = append(options, nats.ClientCert(s.Cert, s.Key))
	}
	if s.CA != "" {
		options = append(options, nats.RootCAs(s.CA))
	}
	return options, nil
}

// connect calls tell when the server goes or comes, or objects to something.
func (s Server) connect(ctx context.Context, role string, tell func(string)) (*link, error) {
	shown, beyondLoopback, authenticates, err := s.parseURLs()
	if err != nil {
		return nil, err
	}
	guarded := beyondLoopback && !s.AllowUnauthenticated
	if guarded && !authenticates {
		return nil, fmt.Errorf(unauthenticated, shown, "no credentials are given")
	}
	options, err := s.options()
	if err != nil {
		return nil, err
	}
	l := &link{shown: shown}
	l.connected, l.drop = context.WithCancel(context.Background())
	if !beyondLoopback {
		// A cluster would otherwise lead the connection off this machine.
		options = append(options, nats.IgnoreDiscoveredServers())
	}
	var askedForCert atomic.Bool
	isOpen := func(conn *nats.Conn) bool { return guarded && !conn.AuthRequired() && !askedForCert.Load() }
	l.Conn, err = nats.Connect(s.URL, append(options, noteCertRequests(&askedForCert),
		nats.Name("gavel "+role), nats.MaxReconnects(-1), nats.ReconnectWait(250*time.Millisecond), nats.PingInterval(lease),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(*nats.Conn, error) {
			l.mu.Lock()
			l.drop()
			l.connected, l.drop = context.WithCancel(context.Background())
			l.mu.Unlock()
			tell("lost " + shown + "; trying again")
		}),
		nats.ReconnectHandler(func(conn *nats.Conn) {
			if isOpen(conn) {
				tell(fmt.Sprintf(unauthenticated, shown, "no longer asks for credentials"))
				conn.Close()
				return
			}
			tell("reached " + shown + " again")
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { tell(fmt.Sprintf("%s objects: %v", shown, err)) }),
	)...)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to %s: %w", shown, err)
	}
	if isOpen(l.Conn) {
		l.Close()
		return nil, fmt.Errorf(unauthenticated, shown, "does not ask for credentials")
	}
	if l.MaxPayload() < 2*messageSize {
		l.Close()
		return nil, fmt.Errorf("%s allows messages of only %s; raise its max_payload to the usual 1 MB", shown, model.FormatSize(l.MaxPayload()))
	}
	err = l.openJetStream(ctx)
	if errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, nats.ErrNoResponders) {
		err = errors.New("it has no JetStream; start it with -js")
	}
	if err != nil {
		l.Close()
		return nil, fmt.Errorf("cannot use %s: %w", shown, err)
	}
	return l, nil
}

// noteCertRequests tells a server that verifies clients from one that only encrypts.
func noteCertRequests(asked *atomic.Bool) nats.Option {
	return func(o *nats.Options) error {
		if load := o.TLSCertCB; load != nil {
			o.TLSCertCB = nil
			o.TLSConfig.GetClientCertificate = func(*tls.CertificateRequestInfo) (*tls.Certificate, error) {
				asked.Store(true)
				cert, err := load()
				return &cert, err
			}
		}
		return nil
	}
}

// whileConnected ends a transfer as soon as the server is lost, which would leave it hanging.
func (l *link) whileConnected(ctx context.Context) (context.Context, func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(l.connected, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
