package check

import (
	"math/big"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"
)

func textsAgree(t *testing.T, rule result.Checker, got, want string) bool {
	t.Helper()
	rule.Compare = result.Tokens
	difference, err := Text(rule, strings.NewReader(got), strings.NewReader(want))
	if err != nil {
		t.Fatal(err)
	}
	return difference == nil
}

func TestOnlyASCIILettersFold(t *testing.T) {
	for _, c := range []struct {
		got, want      string
		ascii, unicode bool
	}{
		{"yes AZ", "YES az", true, true},
		{"ÅSA", "Åsa", true, true},
		{"åsa", "Åsa", false, true},
		{"да", "ДА", false, true},
		{"[", "{", false, false},
		{"@", "`", false, false},
	} {
		for onlyASCII, same := range map[bool]bool{true: c.ascii, false: c.unicode} {
			rule := result.Checker{IgnoreCase: true, ASCIICase: onlyASCII}
			values := valueComparison{Checker: rule}
			if textsAgree(t, rule, c.got, c.want) != same || values.differOnlyInCase(c.got, c.want) != same {
				t.Errorf("%q and %q under %+v: want %t", c.got, c.want, rule, same)
			}
		}
	}
}

func TestNumericIsExact(t *testing.T) {
	for pair, same := range map[[2]string]bool{
		{"a 0.50 b", "a .5 b"}:                   true,
		{"-0", "0e5"}:                            true,
		{"+007", "7."}:                           true,
		{"1000000000000000001", "1e18"}:          false,
		{"0.10000000000000000000000001", "1e-1"}: false,
		{"1e-400", "0"}:                          false,
		{"0x10", "16"}:                           false,
		{"inf", "+inf"}:                          false,
	} {
		if textsAgree(t, result.Checker{Numeric: true}, pair[0], pair[1]) != same {
			t.Errorf("%q: want %t", pair, same)
		}
	}
	if textsAgree(t, result.Checker{}, "0.50", "0.5") {
		t.Error("numbers are compared by value unasked")
	}
}

func TestNumericAgreesWithFractions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	number := func() string {
		mantissa := pick("", "+", "-") + pick("0", "1", "01", "10") + pick("", ".", ".0", ".1", ".10", ".01")
		return mantissa + pick("", "e1", "E-1", "e+02")
	}
	for range 5000 {
		got, want := number(), number()
		a, _ := new(big.Rat).SetString(got)
		b, _ := new(big.Rat).SetString(want)
		if same := a.Cmp(b) == 0; textsAgree(t, result.Checker{Numeric: true}, got, want) != same {
			t.Fatalf("%s and %s: want %t", got, want, same)
		}
	}
}
