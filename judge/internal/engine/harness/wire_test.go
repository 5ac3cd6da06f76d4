package harness

import (
	"bytes"
	"encoding/json"
	"flag"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/gavel/gavel/judge/result"

	"pgregory.net/rapid"

	"github.com/gavel/gavel/judge/internal/model"
)

func fromJSON(t *testing.T, written string) (value any) {
	t.Helper()
	d := json.NewDecoder(strings.NewReader(written))
	d.UseNumber()
	if err := d.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

// shown encodes a value, and formats what is read back.
func shown(t *testing.T, typeName string, value any) string {
	t.Helper()
	sig := parse(t, typeName+" f()")
	wire, err := EncodeExpected(sig, value)
	if err != nil {
		t.Fatal(err)
	}
	return Format(sig.Returns, NewDecoder(bytes.NewReader(wire)))
}

func TestWireLayout(t *testing.T) {
	got, err := EncodeArgs(parse(t, "int f(int a, double b, bool c, char d, String[] e)"), fromJSON(t, `[-2, 1.5, true, "A", ["é"]]`))
	const zeros = "\x00\x00\x00\x00\x00\x00\x00"
	want := "\xff\xff\xff\xff\xff\xff\xff\xfe" + "\x3f\xf8" + zeros[1:] + zeros + "\x01" + zeros + "A" + zeros + "\x01" + zeros + "\x02é"
	if err != nil || string(got) != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestEncodingErrors(t *testing.T) {
	for _, c := range []struct{ params, args, want string }{
		{"int a", `3`, "args is 3; write a list"},
		{"int[] a", `[1, 2]`, "args has 2 items, but `int f(vector<int> a)` takes 1"},
		{"int[] a", `[1]`, "argument a is 1, but its type is vector<int>; write a list"},
		{"int a", `[[1]]`, "argument a is a list, but its type is int"},
		{"int a", `[{}]`, "argument a is a mapping"},
		{"int a", `["1"]`, "without quotes"},
		{"int a", `[1.5]`, "write a whole number"},
		{"int a", `[2147483648]`, "does not fit in 32 bits"},
		{"int a", `[-2147483649]`, "does not fit in 32 bits"},
		{"long a", `[9223372036854775808]`, "does not fit in 64 bits"},
		{"double a", `[1e999]`, "write a finite number"},
		{"bool a", `[1]`, "write true or false"},
		{"char a", `["ab"]`, "one ASCII character"},
		{"char a", `["é"]`, "one ASCII character"},
		{"char a", `[7]`, "one ASCII character"},
		{"string a", `[7]`, "write text in quotes"},
		{"int a, String[][] b", `[0, [[], ["x", null]]]`, "argument b[1][1] is null, but its type is string"},
	} {
		_, err := EncodeArgs(parse(t, "int f("+c.params+")"), fromJSON(t, c.args))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s for (%s): got error %v, want %q", c.args, c.params, err, c.want)
		}
	}
	for _, word := range []Plain{"NaN", "Inf", "0x1p3"} {
		if _, err := EncodeExpected(parse(t, "double f()"), word); err == nil || !strings.HasPrefix(err.Error(), "expected is "+string(word)) {
			t.Errorf("%s: got error %v", word, err)
		}
	}
}

func TestPlainMeansWhatItsTypeWants(t *testing.T) {
	for typeName, want := range map[string]string{"int": "10", "double": "10.0", "string": `"010"`} {
		if got := shown(t, typeName, Plain("010")); got != want {
			t.Errorf("%s: got %s, want %s", typeName, got, want)
		}
	}
}

func TestFormat(t *testing.T) {
	for _, c := range []struct{ typeName, value, want string }{
		{
			"long[]",
			`[9007199254740993, 9223372036854775807, -9223372036854775808]`,
			"{9007199254740993, 9223372036854775807, -9223372036854775808}",
		},
		{"double[]", `[2, -0.1, 7.5E7, 1e-12, 1e300]`, "{2.0, -0.1, 75000000.0, 1e-12, 1e+300}"},
		{"bool[]", `[true, false]`, "{true, false}"},
		{"char[]", `["a", "'", "\n", "\u007f"]`, `{'a', '\'', '\n', '\x7f'}`},
		{"string", `"é \"q\"\u0000\u001b"`, `"é \"q\"\x00\x1b"`},
		{"int[]", `[]`, "{}"},
		{"String[]", `["#.", ""]`, "{\"#.\",\n \"\"}"},
		{"String[][]", `[["a", "b"], []]`, "{{\"a\",\n  \"b\"},\n {}}"},
	} {
		if got := shown(t, c.typeName, fromJSON(t, c.value)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.value, got, c.want)
		}
	}
}

func TestClippedArgumentLeavesTheNextIntact(t *testing.T) {
	sig := parse(t, "int f(int[] many, string last)")
	wire, err := EncodeArgs(sig, fromJSON(t, `[[`+strings.Repeat("1,", 9999)+`1], "end"]`))
	if err != nil {
		t.Fatal(err)
	}
	fields, err := DescribeInput(sig, bytes.NewReader(wire))
	if err != nil {
		t.Fatal(err)
	}
	if many := fields[0].Value; len(many) > formatLimit+10 || !strings.HasSuffix(many, "…") {
		t.Errorf("the first argument is not clipped: %d bytes", len(many))
	}
	if want := (result.Field{Name: "last", Value: `"end"`}); fields[1] != want {
		t.Errorf("got %v, want %v", fields[1], want)
	}
}

func TestFalseLengthIsAnEarlyEnd(t *testing.T) {
	for _, claimed := range []model.Type{{Scalar: model.String}, {Scalar: model.Int, Depth: 1}} {
		d := NewDecoder(bytes.NewReader(appendWord(nil, math.MaxInt64)))
		Format(claimed, d)
		if d.Err() == nil {
			t.Errorf("%v: no error", claimed)
		}
	}
}

// drawValue returns a value as a case holds it, and as a Decoder should give it.
func drawValue(t *rapid.T, of model.Type) (written, decoded any) {
	if of.Depth > 0 {
		items := []any{}
		wanted := []any{}
		for range rapid.IntRange(0, 3).Draw(t, "length") {
			item, want := drawValue(t, of.Elem())
			items = append(items, item)
			wanted = append(wanted, want)
		}
		return items, wanted
	}
	switch of.Scalar {
	case model.Int:
		n := int64(rapid.Int32().Draw(t, "int"))
		return json.Number(strconv.FormatInt(n, 10)), n
	case model.Long:
		n := rapid.Int64().Draw(t, "long")
		return json.Number(strconv.FormatInt(n, 10)), n
	case model.Double:
		x := rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64).Draw(t, "double")
		return json.Number(strconv.FormatFloat(x, 'g', -1, 64)), x
	case model.Bool:
		b := rapid.Bool().Draw(t, "bool")
		return b, b
	case model.Char:
		c := rapid.ByteMax(127).Draw(t, "char")
		return string(rune(c)), c
	}
	s := rapid.String().Draw(t, "string")
	return s, s
}

func decodeValue(d *Decoder, of model.Type) any {
	if of.Depth == 0 {
		return d.Scalar(of.Scalar)
	}
	items := []any{}
	for range d.Int() {
		items = append(items, decodeValue(d, of.Elem()))
	}
	return items
}

func TestEveryValueRoundTrips(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		of := model.Type{Scalar: model.Scalar(rapid.IntRange(0, int(model.String)).Draw(t, "kind")), Depth: rapid.IntRange(0, 3).Draw(t, "depth")}
		written, want := drawValue(t, of)
		wire, err := EncodeExpected(&model.Signature{Returns: of}, written)
		if err != nil {
			t.Fatal(err)
		}
		d := NewDecoder(bytes.NewReader(wire))
		if got := decodeValue(d, of); d.Err() != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %v, %v; want %v", got, d.Err(), want)
		}
		d = NewDecoder(bytes.NewReader(wire[:rapid.IntRange(0, len(wire)-1).Draw(t, "kept")]))
		decodeValue(d, of)
		if d.Err() == nil {
			t.Fatal("a value that is cut short reads as whole")
		}
	})
}
