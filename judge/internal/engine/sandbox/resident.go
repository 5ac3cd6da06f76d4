package sandbox

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
)

// maxReply bounds what a Resident may send at once.
const maxReply = 1 << 20

// A Resident is a program that stays running beside a Slot, confined like any other. It reads requests on stdin, and
// answers each on stdout. Both begin with their length, in four big-endian bytes.
type Resident struct {
	// Dir is its working folder.
	Dir string

	key               string
	requests, replies *os.File
	stop              context.CancelFunc
	ended             chan struct{}
}

// Resident returns the one that was started under key. If that has ended, or has another key, a new one takes its place;
// describe is then given an empty folder, and returns what to run there.
func (s *Slot) Resident(key string, describe func(dir string) (*Spec, error)) (*Resident, error) {
	if s.resident != nil && s.resident.key == key && s.resident.isRunning() {
		return s.resident, nil
	}
	s.EndResident()
	dir, err := s.work.MakeDir("build")
	if err != nil {
		return nil, err
	}
	r := &Resident{Dir: dir, key: key, ended: make(chan struct{})}
	spec, err := describe(dir)
	if err == nil {
		err = r.start(NewSlot(s.features, s.work), spec)
	}
	if err != nil {
		r.release()
		return nil, err
	}
	s.resident = r
	return r, nil
}

func (r *Resident) start(slot *Slot, spec *Spec) (err error) {
	var input, output *os.File
	if input, r.requests, err = os.Pipe(); err != nil {
		return err
	}
	defer input.Close()
	if r.replies, output, err = os.Pipe(); err != nil {
		return err
	}
	defer output.Close()
	spec.Dir = r.Dir
	spec.Output = 1
	ctx, stop := context.WithCancel(context.Background())
	process, err := slot.Connect(ctx, spec, input, output)
	if err != nil {
		stop()
		slot.Close()
		return err
	}
	r.stop = stop
	go func() {
		defer close(r.ended)
		process.Wait() // However it ends, the next request finds that out.
		slot.Close()
	}()
	return nil
}

func (r *Resident) isRunning() bool {
	select {
	case <-r.ended:
		return false
	default:
		return true
	}
}

// Ask sends a request, and waits for the reply until ctx ends. After an error, the caller must end the Resident.
func (r *Resident) Ask(ctx context.Context, request []byte) ([]byte, error) {
	defer context.AfterFunc(ctx, r.stop)()
	if _, err := r.requests.Write(append(binary.BigEndian.AppendUint32(nil, uint32(len(request))), request...)); err != nil {
		return nil, err
	}
	var size uint32
	if err := binary.Read(r.replies, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	if size > maxReply {
		return nil, errors.New("the reply is too long")
	}
	reply := make([]byte, size)
	_, err := io.ReadFull(r.replies, reply)
	return reply, err
}

// EndResident ends the slot's Resident, if it has one, and removes its folder.
func (s *Slot) EndResident() {
	if r := s.resident; r != nil {
		s.resident = nil
		r.requests.Close()
		r.stop()
		<-r.ended
		r.release()
	}
}

func (r *Resident) release() {
	r.requests.Close()
	r.replies.Close()
	RemoveAll(r.Dir)
}
