package sandbox

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"io"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// A message is a kind, two lengths, a body, and the further arguments of one run, each ended by NUL. File descriptors
// are sent with its first byte.
const (
	runMessage   = 'R' // body: a request, or nothing to repeat the last one
	abortMessage = 'A'
	usageMessage = 'U' // body: a Usage, followed by remarks if there are any
	errorMessage = 'E' // the launcher could not start the program

	headerSize = 9
)

// A request is encoded with gob because JSON would mangle paths that are not UTF-8.
type request struct {
	Spec       Spec
	Features   Features
	TraceCalls bool
	// Afresh keeps a Script from being forked.
	Afresh bool
}

// confinesLike reports whether a thread that is confined for r may serve other too.
func (r *request) confinesLike(other *request) bool {
	a, b := &r.Spec, &other.Spec
	// Only scripts share a thread, for the sake of their servers. Their Version changes if a readable path is replaced.
	return a.Script != nil && b.Script != nil && a.Trust == b.Trust && a.Dir == b.Dir &&
		slices.Equal(a.Read, b.Read) && slices.Equal(a.List, b.List) && slices.Equal(a.Write, b.Write) &&
		a.Script.Version == b.Script.Version
}

// remarks are what a launcher seldom has to tell of a run.
type remarks struct {
	// NotForked says why a Script was not forked.
	NotForked string
	Denials   []Denial
}

// appendGob appends a request or remarks to a message's body.
func appendGob(body []byte, value any) ([]byte, error) {
	b := bytes.NewBuffer(body)
	err := gob.NewEncoder(b).Encode(value)
	return b.Bytes(), err
}

func decodeGob[T any](body []byte) (value T, err error) {
	err = gob.NewDecoder(bytes.NewReader(body)).Decode(&value)
	return value, err
}

type message struct {
	kind  byte
	body  []byte
	args  []string
	files []int
}

// A socket is one end of the link between the judge and a launcher.
type socket int

func (s socket) send(m message) error {
	var args []byte
	for _, arg := range m.args {
		args = append(append(args, arg...), 0)
	}
	data := binary.LittleEndian.AppendUint32([]byte{m.kind}, uint32(len(m.body)))
	data = slices.Concat(binary.LittleEndian.AppendUint32(data, uint32(len(args))), m.body, args)
	var rights []byte
	if len(m.files) > 0 {
		rights = unix.UnixRights(m.files...)
	}
	for len(data) > 0 {
		n, err := unix.SendmsgN(int(s), data, rights, nil, 0)
		if err == unix.EINTR {
			continue
		}
		if err != nil {
			return err
		}
		data = data[n:]
		rights = nil
	}
	return nil
}

func (s socket) receive() (message, error) {
	var header [headerSize]byte
	var control [64]byte
	n, controlSize, _, _, err := unix.Recvmsg(int(s), header[:], control[:], 0)
	for err == unix.EINTR {
		n, controlSize, _, _, err = unix.Recvmsg(int(s), header[:], control[:], 0)
	}
	if err != nil {
		return message{}, err
	}
	if _, err := io.ReadFull(descriptor(s), header[n:]); err != nil {
		return message{}, err
	}
	bodySize := binary.LittleEndian.Uint32(header[1:])
	rest := make([]byte, bodySize+binary.LittleEndian.Uint32(header[5:]))
	m := message{kind: header[0], body: rest[:bodySize]}
	if controlSize > 0 {
		controls, err := unix.ParseSocketControlMessage(control[:controlSize])
		if err != nil || len(controls) != 1 {
			return message{}, errors.New("garbled descriptors")
		}
		if m.files, err = unix.ParseUnixRights(&controls[0]); err != nil {
			return message{}, err
		}
	}
	for _, fd := range m.files {
		unix.CloseOnExec(fd)
	}
	_, err = io.ReadFull(descriptor(s), rest)
	if len(rest) > len(m.body) {
		m.args = strings.Split(string(rest[bodySize:len(rest)-1]), "\x00")
	}
	return m, err
}

// readable reports, without waiting, whether a message or a hang-up is there.
func (s socket) readable() bool {
	n, _ := unix.Poll([]unix.PollFd{{Fd: int32(s), Events: unix.POLLIN}}, 0)
	return n > 0
}
