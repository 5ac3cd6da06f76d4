package model

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// FuzzUnits checks that a limit is in range, ignores case and outer space, and
// reads back as it is shown.
func FuzzUnits(f *testing.F) {
	for _, s := range []string{"2s", "2\u00a0s", "1500ms", ".5 min", "256 mb", "256MiB", "1.5G", "50000B", "1e3s", "-1s", "0.5b", "2"} {
		f.Add(s)
	}
	f.Fuzz(func(t *testing.T, s string) {
		respelt := " " + strings.ToUpper(s) + "\t"
		if d, err := ParseDuration(s); err == nil {
			same, _ := ParseDuration(respelt)
			shown, _ := ParseDuration(FormatDuration(d))
			if d < time.Millisecond || d > 24*time.Hour || same != d || shown != d.Round(time.Millisecond) {
				t.Fatalf("got %v; respelt, %v; as shown, %v", d, same, shown)
			}
		}
		if n, err := ParseSize(s); err == nil {
			same, _ := ParseSize(respelt)
			shown, _ := ParseSize(FormatSize(n))
			if n < 1 || n > 1024*GB || same != n || shown != n {
				t.Fatalf("got %d; respelt, %d; as shown, %d", n, same, shown)
			}
		}
	})
}

// FuzzDecimalSeconds checks that binary fractions never cost a nanosecond.
func FuzzDecimalSeconds(f *testing.F) {
	f.Add(uint16(0), uint16(1))
	f.Add(uint16(4), uint16(350))
	f.Fuzz(func(t *testing.T, seconds, thousandths uint16) {
		thousandths %= 1000
		want := time.Duration(seconds)*time.Second + time.Duration(thousandths)*time.Millisecond
		if got, err := ParseDuration(fmt.Sprintf("%d.%03d s", seconds, thousandths)); got != want || (err != nil) != (want == 0) {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
	})
}
