package socket

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"testing"
	"time"
)

func pair(t *testing.T) (batching, direct net.Conn) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	dialed, err := net.Dial("tcp", listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	accepted, err := listener.Accept()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = dialed.Close(), accepted.Close() })
	_ = dialed.SetDeadline(time.Now().Add(time.Minute))
	return Batching(dialed), Direct(accepted)
}

func TestLongReplyArrivesWhole(t *testing.T) {
	client, server := pair(t)
	reply := make([]byte, 20<<20+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(reply)
	written := make(chan error, 1)
	go func() {
		_, err := server.Write(reply)
		written <- err
	}()
	got := make([]byte, len(reply))
	if _, err := io.ReadFull(client, got); err != nil || <-written != nil || !bytes.Equal(got, reply) {
		t.Fatalf("the reply was changed or cut: %v", err)
	}
	// One more byte must wake a reader that has been batching.
	go func() {
		_, err := server.Write([]byte{7})
		written <- err
	}()
	if n, err := client.Read(got); n != 1 || err != nil || <-written != nil {
		t.Fatalf("got %d bytes, %v", n, err)
	}
}

func TestFailures(t *testing.T) {
	client, server := pair(t)
	buf := make([]byte, 64<<20)
	_ = server.SetDeadline(time.Now().Add(20 * time.Millisecond))
	if n, err := server.Write(buf); n >= len(buf) || !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a write that nobody reads gives %d, %v", n, err)
	}
	if _, err := server.Read(buf); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a read past its deadline gives %v", err)
	}
	_ = server.Close()
	if _, err := server.Read(buf); !errors.Is(err, net.ErrClosed) {
		t.Errorf("a read after Close gives %v", err)
	}
	if _, err := io.ReadAll(client); err != nil {
		t.Errorf("reading to the end gives %v", err)
	}
	var err error
	for err == nil {
		_, err = client.Write(buf)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a write to a closed peer gives %v", err)
	}
}
