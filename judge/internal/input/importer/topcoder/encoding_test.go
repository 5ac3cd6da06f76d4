package topcoder

import "testing"

func TestWindows1252IsDecoded(t *testing.T) {
	var data []byte
	for c := byte(0x7e); c <= 0xa1; c++ {
		data = append(data, c)
	}
	const want = "~\x7f€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ\u00a0¡"
	if got := fromWindows1252(data); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
