package standin

import (
	"context"
	"net"
	"sync"
)

// AnyPort is the address of a free port on loopback.
const AnyPort = "127.0.0.1:0"

// Server is a running stand-in.
type Server struct {
	Address string

	stop    context.CancelFunc
	running sync.WaitGroup
}

// Close stops the stand-in, and waits until it has stopped.
func (s *Server) Close() {
	s.stop()
	s.running.Wait()
}

// ServeTCP calls serve for each connection, and closes the connection when it returns or the server stops.
func ServeTCP(address string, serve func(context.Context, net.Conn)) (*Server, error) {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{Address: listener.Addr().String(), stop: func() { _ = listener.Close(); stop() }}
	s.running.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			ctx, hangUp := context.WithCancel(ctx)
			context.AfterFunc(ctx, func() { _ = conn.Close() })
			s.running.Go(func() { serve(ctx, conn); hangUp() })
		}
	})
	return s, nil
}

// Request is a datagram that a stand-in has received.
type Request struct {
	Data   []byte
	From   *net.UDPAddr
	Socket *net.UDPConn
	// Stream ends the script that is playing, if any, and plays the one given, if any.
	Stream func(play func(context.Context))
}

// ServeUDP calls answer for each datagram.
func ServeUDP(address string, answer func(Request)) (*Server, error) {
	listener, err := net.ListenPacket("udp4", address)
	if err != nil {
		return nil, err
	}
	socket := listener.(*net.UDPConn)
	s := &Server{Address: socket.LocalAddr().String(), stop: func() { _ = socket.Close() }}
	endStream := func() {}
	stream := func(play func(context.Context)) {
		if endStream(); play != nil {
			ctx, end := context.WithCancel(context.Background())
			endStream = end
			s.running.Go(func() { play(ctx) })
		}
	}
	s.running.Go(func() {
		defer stream(nil)
		for buffer := make([]byte, 2048); ; {
			count, from, err := socket.ReadFromUDP(buffer)
			if err != nil {
				return
			}
			answer(Request{Data: buffer[:count], From: from, Socket: socket, Stream: stream})
		}
	})
	return s, nil
}
