package hiveflight_test

import (
	"context"
	"fmt"
	"log"
	"net"

	"github.com/apache/arrow-go/v18/arrow/flight/flightsql"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"

	"github.com/hiveq/hiveq/driver"
	"github.com/hiveq/hiveq/hiveflight"
	"github.com/hiveq/hiveq/quoting"
)

func Example() {
	hive := driver.Config{Addr: "localhost:10000", Dialect: quoting.DialectANSI, Labels: driver.WrittenLabels}
	server, err := hiveflight.New(hive, hiveflight.Options{ReadOnly: true})
	if err != nil {
		log.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	go func() {
		if err := server.Serve(listener); err != nil {
			log.Print(err)
		}
	}()

	// This client has not logged in, so it does not reach Hive.
	client, err := flightsql.NewClient(listener.Addr().String(), nil, nil,
		grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		log.Fatal(err)
	}
	_, err = client.Execute(context.Background(), "SELECT 1")
	fmt.Println(status.Convert(err).Message())
	fmt.Println(client.Close(), server.Shutdown(context.Background()))
	// Output:
	// log in with your user name and password for Hive
	// <nil> <nil>
}
