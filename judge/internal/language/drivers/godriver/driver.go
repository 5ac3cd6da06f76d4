// Package godriver is copied beside each Go solution of a class problem. It is
// a real package so that the linters see it.
package godriver

import (
	"math"
	"os"
)

var (
	unread, output []byte
	reply          = os.NewFile(3, "reply")
)

// Imported packages are initialised first, so stdin is still untouched here.
func init() {
	info, err := os.Stdin.Stat()
	if err != nil {
		panic(err)
	}
	unread = make([]byte, info.Size())
	if _, err := os.Stdin.ReadAt(unread, 0); err != nil {
		panic(err)
	}
}

func getWord() (word int64) {
	for _, b := range unread[:8] {
		word = word<<8 | int64(b)
	}
	unread = unread[8:]
	return word
}

func putWord(word int64) {
	if len(output) >= 1<<16 {
		flush()
	}
	for shift := 56; shift >= 0; shift -= 8 {
		output = append(output, byte(word>>shift))
	}
}

func flush() {
	if _, err := reply.Write(output); err != nil {
		panic(err)
	}
	output = output[:0]
}

// A Codec reads and writes one type in the wire format.
type Codec[T any] struct {
	Get func() T
	put func(T)
}

// Reply sends the function's result to the judge.
func (c Codec[T]) Reply(value T) {
	putWord(0)
	c.put(value)
	flush()
}

func integer[T int | int64 | byte]() Codec[T] {
	return Codec[T]{func() T { return T(getWord()) }, func(v T) { putWord(int64(v)) }}
}

// The scalar types.
var (
	Int    = integer[int]()
	Long   = integer[int64]()
	Char   = integer[byte]()
	Double = Codec[float64]{
		func() float64 { return math.Float64frombits(uint64(getWord())) },
		func(v float64) { putWord(int64(math.Float64bits(v))) },
	}
	Bool = Codec[bool]{
		func() bool { return getWord() != 0 },
		func(v bool) {
			if v {
				putWord(1)
			} else {
				putWord(0)
			}
		},
	}
	String = Codec[string]{
		func() string {
			n := getWord()
			s := string(unread[:n])
			unread = unread[n:]
			return s
		},
		func(v string) {
			putWord(int64(len(v)))
			output = append(output, v...)
		},
	}
)

// Array is the codec of slices of element.
func Array[T any](element Codec[T]) Codec[[]T] {
	return Codec[[]T]{
		func() []T {
			values := make([]T, getWord())
			for i := range values {
				values[i] = element.Get()
			}
			return values
		},
		func(values []T) {
			putWord(int64(len(values)))
			for _, v := range values {
				element.put(v)
			}
		},
	}
}
