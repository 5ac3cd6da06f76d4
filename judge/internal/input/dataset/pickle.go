package dataset

import (
	"bufio"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/gavel/gavel/judge/internal/model"
)

// maxUnpackedBytes bounds the string in a pickle.
const maxUnpackedBytes = 512 * model.MB

// These are the opcodes with which protocols 2 to 5 of Python's pickle write one string.
const (
	opProtocol    = 0x80
	opFrame       = 0x95
	opShortString = 0x8c
	opString      = 'X'
	opLongString  = 0x8d
	opMemoize     = 0x94
	opPut         = 'q'
	opStop        = '.'
)

var errNotOneString = errors.New("its pickle holds something other than one string, and Gavel never runs a pickle; store the cases as JSON")

// unpackString streams the string in a zlib-compressed pickle.
func unpackString(packed io.Reader) (io.Reader, error) {
	pickle, err := zlib.NewReader(packed)
	if err != nil {
		return nil, damaged(err)
	}
	return readPickledString(pickle)
}

func damaged(err error) error {
	return fmt.Errorf("its packed cases are damaged (%v); download the file again", err)
}

// readPickledString accepts a pickle of one string and nothing else. The reader that it returns checks the pickle's end.
func readPickledString(r io.Reader) (io.Reader, error) {
	p := &pickledString{input: bufio.NewReader(r)}
	if p.number(1) != opProtocol || p.number(1) > 5 {
		return nil, p.refuse()
	}
	switch p.opcode() {
	case opShortString:
		p.left = p.number(1)
	case opString:
		p.left = p.number(4)
	case opLongString:
		p.left = p.number(8)
	default:
		return nil, p.refuse()
	}
	if p.left > maxUnpackedBytes {
		return nil, fmt.Errorf("its cases unpack to more than %d MB; leave this problem out", maxUnpackedBytes/model.MB)
	}
	return p, p.err
}

type pickledString struct {
	input *bufio.Reader
	left  uint64
	err   error
}

// number reads a little-endian number of up to 8 bytes. It is 0 after an error.
func (p *pickledString) number(size int) uint64 {
	var digits [8]byte
	if p.err != nil {
		return 0
	}
	if _, err := io.ReadFull(p.input, digits[:size]); err != nil {
		p.err = damaged(err)
		return 0
	}
	return binary.LittleEndian.Uint64(digits[:])
}

// opcode reads the next opcode, passing over the head of a frame.
func (p *pickledString) opcode() uint64 {
	opcode := p.number(1)
	if opcode == opFrame {
		p.number(8)
		return p.number(1)
	}
	return opcode
}

func (p *pickledString) refuse() error {
	if p.err != nil {
		return p.err
	}
	return errNotOneString
}

func (p *pickledString) Read(buffer []byte) (int, error) {
	if p.err == nil && p.left == 0 {
		p.err = p.readEnd()
	}
	if p.err != nil {
		return 0, p.err
	}
	n, err := p.input.Read(buffer[:min(uint64(len(buffer)), p.left)])
	p.left -= uint64(n)
	if err != nil {
		p.err = damaged(err)
	}
	return n, p.err
}

// readEnd returns io.EOF if the pickle ends after its string. Reading to the very end makes zlib verify its checksum.
func (p *pickledString) readEnd() error {
	opcode := p.opcode()
	if opcode == opPut {
		p.number(1)
	}
	if opcode == opPut || opcode == opMemoize {
		opcode = p.opcode()
	}
	if opcode != opStop {
		return p.refuse()
	}
	switch _, err := p.input.ReadByte(); err {
	case io.EOF:
		return io.EOF
	case nil:
		return errNotOneString
	default:
		return damaged(err)
	}
}
