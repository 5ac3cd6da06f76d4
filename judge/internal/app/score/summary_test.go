package score

import (
	"math"
	"math/bits"
	"testing"

	"github.com/gavel/gavel/judge/result"
)

func TestPassAtKIsTheShareOfDrawsThatPass(t *testing.T) {
	const n = 9
	for c := range n + 1 {
		for k := 1; k <= n; k++ {
			var draws, passing float64
			for drawn := range uint(1 << n) {
				if bits.OnesCount(drawn) != k {
					continue
				}
				draws++
				if drawn&(1<<c-1) != 0 {
					passing++
				}
			}
			if got := passAtK(n, c, k); math.Abs(got-passing/draws) > 1e-12 {
				t.Errorf("pass@%d with %d of %d is %v, want %v", k, c, n, got, passing/draws)
			}
		}
	}
}

func TestWilsonInterval(t *testing.T) {
	for mean, want := range map[float64][2]float64{0: {0, 0.2775}, 0.5: {0.2366, 0.7634}, 1: {0.7225, 1}} {
		if got := wilson(mean, 10); math.Abs(got[0]-want[0])+math.Abs(got[1]-want[1]) > 1e-4 {
			t.Errorf("the interval of %v over 10 tasks is %v, want %v", mean, got, want)
		}
	}
}

func TestEncodeKeepsTheSamplesOwnFields(t *testing.T) {
	const line = `"passed":null,"verdict":"JE","message":"a<b","cases_passed":0,"cases_total":0,"cpu_ms":0,"memory_kib":0,` +
		`"isolated":false,"reward":null}` + "\n"
	for fields, want := range map[string]string{
		"":     "{",
		"[1]":  "{",
		"{\n}": "{",
		`{"z":[1,2],"passed":true,"a":123456789012345678901234567890}`: `{"z":[1,2],"a":123456789012345678901234567890,`,
	} {
		it := &item{fields: []byte(fields), future: known(outcome{Verdict: result.JE, Message: "a<b"})}
		if got := string(it.encode(nil, "")); got != want+line {
			t.Errorf("%q gave %s", fields, got)
		}
	}
}
