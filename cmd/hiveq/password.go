package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"

	"golang.org/x/term"
)

const passwordVariable = "HIVEQ_PASSWORD"

// password chooses among the flags, the DSN's own password and the variable, in that order.
func (f *serverFlags) password(ctx context.Context, fromDSN string) (string, error) {
	switch {
	case f.askPassword && f.passwordFile != "":
		return "", usagef("give --password-file or --ask-password, not both")
	case f.askPassword:
		return askPassword(ctx, f.console)
	case f.passwordFile != "":
		return readSecret(ctx, f.passwordFile, "password")
	}
	return cmp.Or(fromDSN, os.Getenv(passwordVariable)), nil
}

// readSecret returns the one line of a file.
func readSecret(ctx context.Context, path, kind string) (string, error) {
	file, err := readFile(ctx, path)
	if err != nil {
		return "", err
	}
	secret := strings.TrimRight(file.Text, "\r\n")
	if secret == "" || strings.ContainsAny(secret, "\r\n") {
		return "", fmt.Errorf("%s must hold one line, the %s", path, kind)
	}
	return secret, nil
}

// askPassword opens the terminal itself, as standard input may be a script.
func askPassword(ctx context.Context, c *console) (string, error) {
	device := "/dev/tty"
	if runtime.GOOS == "windows" {
		device = "CONIN$"
	}
	terminal, err := os.OpenFile(device, os.O_RDWR, 0)
	if err != nil {
		return "", usagef("--ask-password needs a terminal: use %s or --password-file", passwordVariable)
	}
	defer func() { _ = terminal.Close() }()
	fd := int(terminal.Fd())
	state, err := term.GetState(fd)
	if err != nil {
		return "", err
	}
	fmt.Fprint(c.err, "Password: ")
	password, err := interruptibly(ctx, func() ([]byte, error) { return term.ReadPassword(fd) })
	fmt.Fprintln(c.err)
	// An abandoned read leaves the echo off.
	return string(password), cmp.Or(err, term.Restore(fd, state))
}
