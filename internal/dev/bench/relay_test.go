package bench

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startRelay listens on loopback until the test ends, and passes each connection on to target.
func startRelay(t testing.TB, target string, roundTrip time.Duration) (addr string) {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	var running sync.WaitGroup
	t.Cleanup(func() {
		_ = listener.Close()
		running.Wait()
	})
	running.Go(func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			running.Go(func() {
				far, err := new(net.Dialer).DialContext(t.Context(), "tcp", target)
				if err != nil {
					t.Errorf("relay: %v", err)
					_ = near.Close()
					return
				}
				relay(t.Context(), near, far, roundTrip)
			})
		}
	})
	return listener.Addr().String()
}

// relay joins two connections until either ends, and closes both.
func relay(ctx context.Context, near, far net.Conn, roundTrip time.Duration) {
	defer context.AfterFunc(ctx, func() { _, _ = near.Close(), far.Close() })()
	var upstream sync.WaitGroup
	upstream.Go(func() { copyLate(far, near, roundTrip/2) })
	copyLate(near, far, roundTrip/2)
	upstream.Wait()
}

// copyLate delivers each byte a delay after it was read, and closes to after the last. It goes on
// reading meanwhile, so bytes that are sent together arrive together, as on a network.
func copyLate(to io.WriteCloser, from io.Reader, delay time.Duration) {
	type packet struct {
		bytes []byte
		due   time.Time
	}
	inFlight := make(chan packet, 4096) // far more than loopback carries during one delay
	go func() {
		defer close(inFlight)
		for buffer := make([]byte, 256<<10); ; {
			n, err := from.Read(buffer)
			if n > 0 {
				inFlight <- packet{bytes.Clone(buffer[:n]), time.Now().Add(delay)}
			}
			if err != nil {
				return
			}
		}
	}()
	for p := range inFlight {
		time.Sleep(time.Until(p.due))
		// If the receiver has gone, the opposite direction sees that too and closes the sender's connection.
		_, _ = to.Write(p.bytes)
	}
	_ = to.Close()
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// These tests' clock is synctest's, so the times are exact.
func TestTheRelayDelaysEachByteOnce(t *testing.T) {
	const roundTrip = 20 * time.Millisecond
	for name, c := range map[string]struct {
		exchanges, writes, size int
		pause, want             time.Duration
	}{
		"a round trip":  {exchanges: 1, writes: 1, size: 1, want: roundTrip},
		"in sequence":   {exchanges: 5, writes: 1, size: 100, want: 5 * roundTrip},
		"pipelined":     {exchanges: 1, writes: 500, size: 100, want: roundTrip},
		"large":         {exchanges: 1, writes: 1, size: 4 << 20, want: roundTrip},
		"spaced writes": {exchanges: 1, writes: 7, size: 100, pause: time.Millisecond, want: 27 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				caller, near := net.Pipe()
				far, echo := net.Pipe()
				go relay(t.Context(), near, far, roundTrip)
				go func() { _, _ = io.Copy(echo, echo) }()
				sent, received, start := noise(c.writes*c.size), make([]byte, c.writes*c.size), time.Now()
				for range c.exchanges {
					for i := range c.writes {
						time.Sleep(c.pause)
						_, err := caller.Write(sent[i*c.size:][:c.size])
						require.NoError(t, err)
					}
					_, err := io.ReadFull(caller, received)
					require.NoError(t, err)
					assert.True(t, bytes.Equal(sent, received))
				}
				assert.Equal(t, c.want, time.Since(start))
			})
		})
	}
}

func TestTheRelayDeliversEverythingBeforeItHangsUp(t *testing.T) {
	sent := noise(1 << 20)
	server, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer server.Close()
	go func() {
		if conn, err := server.Accept(); err == nil {
			_, _ = conn.Write(sent)
			_ = conn.Close()
		}
	}()
	addr := startRelay(t, server.Addr().String(), 2*time.Millisecond)
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", addr)
	require.NoError(t, err)
	defer conn.Close()
	received, err := io.ReadAll(conn)
	require.NoError(t, err)
	assert.True(t, bytes.Equal(sent, received))
}
