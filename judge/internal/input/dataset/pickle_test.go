package dataset

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"io"
	"strings"
	"testing"
)

func pickleOf(s string) string {
	return "\x80\x04X" + string(binary.LittleEndian.AppendUint32(nil, uint32(len(s)))) + s + "\x94."
}

func deflate(content string) []byte {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	io.WriteString(w, content)
	w.Close()
	return packed.Bytes()
}

func readAll(r io.Reader, err error) (string, error) {
	if err != nil {
		return "", err
	}
	content, err := io.ReadAll(r)
	return string(content), err
}

// picklesOfAB are the ways in which Python writes the string "ab", and would write a much longer one.
var picklesOfAB = []string{
	"\x80\x02X\x02\x00\x00\x00abq\x00.",
	"\x80\x04\x95\x06\x00\x00\x00\x00\x00\x00\x00\x8c\x02ab\x94.",
	"\x80\x04X\x02\x00\x00\x00ab\x94.",
	"\x80\x05\x8d\x02\x00\x00\x00\x00\x00\x00\x00ab\x95\x01\x00\x00\x00\x00\x00\x00\x00.",
}

func TestOnlyOneWholeStringIsUnpacked(t *testing.T) {
	t.Parallel()
	unpack := func(packed []byte) (string, error) { return readAll(unpackString(bytes.NewReader(packed))) }
	for _, pickle := range picklesOfAB {
		packed := deflate(pickle)
		if got, err := unpack(packed); got != "ab" || err != nil {
			t.Errorf("%q gave %q and %v", pickle, got, err)
		}
		for end := range len(pickle) {
			if _, err := unpack(deflate(pickle[:end])); err == nil {
				t.Errorf("%q was accepted", pickle[:end])
			}
		}
		packed[len(packed)-1]++
		if _, err := unpack(packed); err == nil {
			t.Errorf("%q was accepted with a wrong checksum", pickle)
		}
	}
	for pickle, cause := range map[string]string{
		"cbuiltins\nlen\n(S'a'\ntR.":                       "never runs",
		"\x80\x04\x8c\x08builtins\x94\x8c\x03len\x94\x93.": "never runs",
		"\x80\x04]\x94.":                                   "never runs",
		pickleOf("a") + pickleOf("b"):                      "never runs",
		"\x80\x04X\xff\xff\xff\x7f":                        "more than 512 MB",
		"\x80\x04\x8d\xff\xff\xff\xff\xff\xff\xff\xff":     "more than 512 MB",
	} {
		if _, err := unpack(deflate(pickle)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q gave %v, want %q", pickle, err, cause)
		}
	}
}

func FuzzPickle(f *testing.F) {
	for _, pickle := range picklesOfAB {
		f.Add(pickle)
	}
	f.Fuzz(func(t *testing.T, data string) {
		got, err := readAll(readPickledString(strings.NewReader(data)))
		isOneString := strings.Contains(data, got) && strings.HasSuffix(data, ".") && len(data)-len(got) <= 32
		if err == nil && !isOneString {
			t.Errorf("%q was read as %q", data, got)
		}
		if got, err := readAll(readPickledString(strings.NewReader(pickleOf(data)))); got != data || err != nil {
			t.Errorf("the pickle of %q gave %q and %v", data, got, err)
		}
	})
}
