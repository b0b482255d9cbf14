// Package hiveflight is an Arrow Flight SQL server in front of Hive. Stock JDBC, ODBC and ADBC
// drivers speak that protocol, so BI tools and data frame libraries reach Hive through the hiveq
// driver, with its binding, its dialects and its ways to log in. The command hiveq serve runs it.
//
// Each client gets a Hive session of its own, which ends when the client disconnects. It logs in
// with a user name and a password that Hive judges, or with [Options.Token].
// The manual's page docs/flight.md shows how to connect.
package hiveflight

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/apache/arrow-go/v18/arrow/flight"
	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"

	"github.com/hiveq/hiveq/driver"
	"github.com/hiveq/hiveq/hivearrow"
)

// Options say who may use a [Server], and for what. The zero value lets clients on
// this machine log in with their own passwords.
type Options struct {
	// Token makes every client act as the identity in the driver's Config. A client presents it
	// as a bearer token or as its password. It has at least 16 characters.
	Token string
	// ReadOnly refuses ingestion, and each statement that fails CheckRead of package rewrite.
	ReadOnly bool

	// TLS encrypts the clients' connections.
	TLS *tls.Config
	// AllowPlaintext lets the server listen beyond loopback without TLS.
	AllowPlaintext bool

	// Timestamps is the form of both of Hive's timestamp types in results.
	Timestamps hivearrow.TimestampForm

	// MaxSessions bounds the clients that are logged in. Zero means 100.
	MaxSessions int
	// MaxStatements bounds the prepared statements and unread results of one session. Zero means 500.
	MaxStatements int
	// MaxMessageSize bounds a message from a client, in bytes. Zero means 64 MB.
	MaxMessageSize int
	// IdleTimeout is how long a session, a prepared statement or a ticket lasts unused. Zero means an hour.
	IdleTimeout time.Duration

	// Logger hears of sessions and of failed calls, and at the debug level of every call. It gets
	// no secret, no statement, no value and no error message, which may quote one. Nil means silence.
	Logger *slog.Logger
}

func (o Options) withDefaults() (Options, error) {
	if min(o.MaxSessions, o.MaxStatements, o.MaxMessageSize) < 0 || o.IdleTimeout < 0 {
		return o, errors.New("a limit is negative")
	}
	o.MaxSessions, o.MaxStatements = cmp.Or(o.MaxSessions, 100), cmp.Or(o.MaxStatements, 500)
	o.MaxMessageSize, o.IdleTimeout = cmp.Or(o.MaxMessageSize, 64<<20), cmp.Or(o.IdleTimeout, time.Hour)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	_, err := o.arrow().Schema(nil)
	return o, err
}

func (o Options) arrow() hivearrow.Options { return hivearrow.Options{Timestamps: o.Timestamps} }

// Server answers Flight SQL clients from Hive.
type Server struct {
	options  Options
	identity *identity
	sessions *registry
	grpc     *grpc.Server
}

// New returns a server for the Hive that hive describes. It does not use the network.
//
// Tools need [driver.Config.Dialect] to be ANSI, and [driver.Config.Labels] to be as written.
// Without a token, the user and the password in hive are not used, and any other credential is an error.
func New(hive driver.Config, options Options) (*Server, error) {
	options, err := options.withDefaults()
	if err != nil {
		return nil, fmt.Errorf("hiveflight: %w", err)
	}
	s := &Server{options: options}
	if s.identity, err = newIdentity(hive, options.Token); err != nil {
		return nil, fmt.Errorf("hiveflight: %w", err)
	}
	s.sessions = newRegistry(&s.options)

	settings := []grpc.ServerOption{
		grpc.UnaryInterceptor(s.interceptUnary),
		grpc.StreamInterceptor(s.interceptStream),
		grpc.StatsHandler(transportWatcher{s.sessions}),
		grpc.MaxRecvMsgSize(options.MaxMessageSize),
		grpc.WaitForHandlers(true),
		grpc.WriteBufferSize(256 << 10), // A record goes out in a few system calls.
		// A client whose machine has gone closes nothing, and its query would run on.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: time.Minute}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: 10 * time.Second, PermitWithoutStream: true}),
	}
	if options.TLS != nil {
		settings = append(settings, grpc.Creds(credentials.NewTLS(options.TLS)))
	}
	s.grpc = grpc.NewServer(settings...)
	flight.RegisterFlightServiceServer(s.grpc, flightsql.NewFlightServer(&service{options: &s.options}))
	return s, nil
}

var errExposed = errors.New("hiveflight: listening beyond loopback needs TLS, or AllowPlaintext")

// Serve answers the clients of listener, and closes it. It returns nil after [Server.Shutdown].
// It refuses a listener that would carry passwords and data over a network in the clear.
func (s *Server) Serve(listener net.Listener) error {
	address, isTCP := listener.Addr().(*net.TCPAddr)
	isLocal := isTCP && address.IP.IsLoopback() || listener.Addr().Network() == "unix"
	if !isLocal && s.options.TLS == nil && !s.options.AllowPlaintext {
		return errors.Join(errExposed, listener.Close())
	}
	if err := s.grpc.Serve(listener); !errors.Is(err, grpc.ErrServerStopped) {
		return err
	}
	return nil
}

// Shutdown takes no more calls, and lets those that are running finish. If ctx ends first,
// it cancels them on Hive and returns the context's error. Either way, it returns when
// every session is closed.
func (s *Server) Shutdown(ctx context.Context) (err error) {
	forced := make(chan struct{})
	spare := context.AfterFunc(ctx, func() {
		defer close(forced)
		s.grpc.Stop()
	})
	if s.grpc.GracefulStop(); !spare() {
		<-forced
		err = ctx.Err()
	}
	s.sessions.close()
	return errors.Join(err, s.identity.close())
}

// service implements the calls of Flight SQL. Each finds its session in its context.
type service struct {
	flightsql.BaseServer
	options *Options
}
