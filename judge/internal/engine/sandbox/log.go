package sandbox

import "fmt"

const logHead, logTail = 16 << 10, 8 << 10

// A clippedLog keeps both ends of a stream, since a compiler's first errors and a crash's last lines matter most.
type clippedLog struct {
	head, tail []byte
	size       int64
}

func (l *clippedLog) write(b []byte) {
	l.size += int64(len(b))
	n := min(len(b), logHead-len(l.head))
	l.head = append(l.head, b[:n]...)
	l.tail = append(l.tail, b[max(n, len(b)-logTail):]...)
	if extra := len(l.tail) - logTail; extra > 0 {
		l.tail = append(l.tail[:0], l.tail[extra:]...)
	}
}

func (l *clippedLog) String() string {
	if lost := l.size - int64(len(l.head)+len(l.tail)); lost > 0 {
		return fmt.Sprintf("%s\n… %d bytes left out …\n%s", l.head, lost, l.tail)
	}
	return string(l.head) + string(l.tail)
}
