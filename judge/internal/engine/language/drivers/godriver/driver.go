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
	// flaw describes what keeps a value from being sent, or returns "". It is nil where nothing can.
	flaw func(T) string
}

// Reply sends the function's result to the judge.
func (c Codec[T]) Reply(value T) {
	if c.flaw != nil && c.flaw(value) != "" {
		putWord(1)
		String.put(c.flaw(value))
	} else {
		putWord(0)
		c.put(value)
	}
	flush()
}

func integer[T int | int64 | byte]() Codec[T] {
	return Codec[T]{Get: func() T { return T(getWord()) }, put: func(v T) { putWord(int64(v)) }}
}

// The scalar types.
var (
	Int    = integer[int]()
	Long   = integer[int64]()
	Char   = integer[byte]()
	Double = Codec[float64]{
		Get: func() float64 { return math.Float64frombits(uint64(getWord())) },
		put: func(v float64) { putWord(int64(math.Float64bits(v))) },
	}
	Bool = Codec[bool]{
		Get: func() bool { return getWord() != 0 },
		put: func(v bool) {
			if v {
				putWord(1)
			} else {
				putWord(0)
			}
		},
	}
	String = Codec[string]{
		Get: func() string {
			n := getWord()
			s := string(unread[:n])
			unread = unread[n:]
			return s
		},
		put: func(v string) {
			putWord(int64(len(v)))
			output = append(output, v...)
		},
	}
	Letter = Codec[byte]{
		Get: func() byte { return (String.Get() + "\x00")[0] },
		put: func(v byte) { String.put(string([]byte{v})) },
	}
)

// Array is the codec of slices of element.
func Array[T any](element Codec[T]) Codec[[]T] {
	return Codec[[]T]{
		Get: func() []T {
			values := make([]T, getWord())
			for i := range values {
				values[i] = element.Get()
			}
			return values
		},
		flaw: func(values []T) (flaw string) {
			for i := 0; i < len(values) && element.flaw != nil && flaw == ""; i++ {
				flaw = element.flaw(values[i])
			}
			return flaw
		},
		put: func(values []T) {
			putWord(int64(len(values)))
			for _, v := range values {
				element.put(v)
			}
		},
	}
}

// These are the judge's own limit and wording.
const (
	maxTreeNodes = 500000
	cycle        = "nodes that form a cycle"
	hugeTree     = "a tree of over 500000 nodes; is a node the child of two?"
)

// null is a missing child in a tree.
const null = math.MinInt64

// ListNode is the codec of linked lists, given a function that finds a node's fields.
func ListNode[N any](fields func(*N) (value *int, next **N)) Codec[*N] {
	return Codec[*N]{
		Get: func() (head *N) {
			link := &head
			for n := getWord(); n > 0; n-- {
				*link = new(N)
				value, next := fields(*link)
				*value = int(getWord())
				link = next
			}
			return head
		},
		// This is Brent's method: a walk remembers its node at each depth that is a power of two.
		flaw: func(node *N) string {
			var mark *N
			for depth := 1; node != nil; depth++ {
				if node == mark {
					return cycle
				}
				if depth&(depth-1) == 0 {
					mark = node
				}
				_, next := fields(node)
				node = *next
			}
			return ""
		},
		put: func(node *N) {
			var values []int
			for node != nil {
				value, next := fields(node)
				values = append(values, *value)
				node = *next
			}
			Array(Int).put(values)
		},
	}
}

// TreeNode is the codec of binary trees, given a function that finds a node's fields.
func TreeNode[N any](fields func(*N) (value *int, left, right **N)) Codec[*N] {
	visits := 0
	// This is Brent's method on each path from the root, so subtrees may be shared.
	var flawBelow func(node, mark *N, depth int) string
	flawBelow = func(node, mark *N, depth int) string {
		if node == nil {
			return ""
		}
		visits++
		value, left, right := fields(node)
		switch {
		case node == mark:
			return cycle
		case visits > maxTreeNodes:
			return hugeTree
		case int64(*value) == null:
			return "a node whose value is the least int"
		case depth&(depth-1) == 0:
			mark = node
		}
		if flaw := flawBelow(*left, mark, depth+1); flaw != "" {
			return flaw
		}
		return flawBelow(*right, mark, depth+1)
	}
	return Codec[*N]{
		Get: func() (root *N) {
			links := []**N{&root}
			for i, word := range Array(Long).Get() {
				if word != null {
					*links[i] = new(N)
					value, left, right := fields(*links[i])
					*value = int(word)
					links = append(links, left, right)
				}
			}
			return root
		},
		flaw: func(root *N) string {
			visits = 0
			return flawBelow(root, nil, 1)
		},
		put: func(root *N) {
			var words []int64
			length := 0
			for queue := []*N{root}; len(queue) > 0; queue = queue[1:] {
				if queue[0] == nil {
					words = append(words, null)
					continue
				}
				value, left, right := fields(queue[0])
				words = append(words, int64(*value))
				length = len(words)
				queue = append(queue, *left, *right)
			}
			Array(Long).put(words[:length])
		},
	}
}
