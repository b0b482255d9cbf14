package testhive

import (
	"bytes"
	"encoding/asn1"
	"net"
	"testing"

	"github.com/stretchr/testify/require"
)

// StartDirectory answers LDAP's simple bind, for anyone who knows password.
func StartDirectory(t *testing.T, password string) (url string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	serve := func(conn net.Conn) {
		defer func() { _ = conn.Close() }()
		message := make([]byte, 4096)
		n, _ := conn.Read(message)
		var bind struct {
			ID      int
			Request asn1.RawValue
		}
		if _, err := asn1.Unmarshal(message[:n], &bind); err != nil {
			return
		}
		const invalidCredentials = 49
		result := byte(invalidCredentials)
		if bytes.HasSuffix(bind.Request.Bytes, append([]byte{0x80, byte(len(password))}, password...)) {
			result = 0
		}
		_, _ = conn.Write([]byte{0x30, 12, 2, 1, byte(bind.ID), 0x61, 7, 10, 1, result, 4, 0, 4, 0})
		_, _ = conn.Read(message) // the unbind
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	return "ldap://" + listener.Addr().String()
}
