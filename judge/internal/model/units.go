package model

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/gavel/gavel/judge/internal/text"
)

// Sizes are binary, as on contest judges.
const (
	KB = 1 << 10
	MB = 1 << 20
	GB = 1 << 30
)

const quantity = `^(\d+\.?\d*|\.\d+)[\s\p{Zs}]*([a-z]*)$`

func splitQuantity(s string) (number float64, unit string, ok bool) {
	m := text.Pattern(quantity).FindStringSubmatch(strings.ToLower(strings.TrimSpace(s)))
	if m == nil {
		return 0, "", false
	}
	number, err := strconv.ParseFloat(m[1], 64)
	return number, m[2], err == nil
}

// ParseDuration reads a time such as "2s", "2 s" or "1500ms".
func ParseDuration(s string) (time.Duration, error) {
	number, unit, ok := splitQuantity(s)
	var scale time.Duration
	switch unit {
	case "ms":
		scale = time.Millisecond
	case "s", "sec", "second", "seconds":
		scale = time.Second
	case "m", "min", "minute", "minutes":
		scale = time.Minute
	}
	if !ok || scale == 0 {
		return 0, fmt.Errorf("%q is not a time; write a number and its unit, such as 2s or 500ms", s)
	}
	total := number * float64(scale)
	if total < float64(time.Millisecond) || total > float64(24*time.Hour) {
		return 0, fmt.Errorf("%q is out of range; use a time from 1ms to 1440m", s)
	}
	return time.Duration(total + 0.5), nil
}

// ParseSize reads a size such as "256MB", "256 MiB" or "50000B".
func ParseSize(s string) (int64, error) {
	number, unit, ok := splitQuantity(s)
	var scale float64
	switch unit {
	case "b", "byte", "bytes":
		scale = 1
	case "k", "kb", "kib":
		scale = KB
	case "m", "mb", "mib":
		scale = MB
	case "g", "gb", "gib":
		scale = GB
	}
	if !ok || scale == 0 {
		return 0, fmt.Errorf("%q is not a size; write a number and its unit, such as 256MB, 64KB or 50000B", s)
	}
	total := number * scale
	if total < 1 || total > 1024*GB {
		return 0, fmt.Errorf("%q is out of range; use a size from 1B to 1024GB", s)
	}
	return int64(total), nil
}

// ParseMemory reads a memory limit: a size in which a program can start.
func ParseMemory(s string) (int64, error) {
	size, err := ParseSize(s)
	if err == nil && size < MB {
		return 0, fmt.Errorf("no program can start in %s; give at least 1MB", s)
	}
	return size, err
}

// ParseFactor reads a time factor.
func ParseFactor(s string) (float64, error) {
	factor, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return 0, fmt.Errorf("%q is not a number; write it like 1.5", s)
	}
	return factor, CheckFactor(factor)
}

// CheckFactor refuses a time factor that can only be a mistake.
func CheckFactor(factor float64) error {
	if factor >= 0.01 && factor <= 100 {
		return nil
	}
	return fmt.Errorf("%v is not a time factor; use a number from 0.01 to 100, such as 1.5", factor)
}

// FormatDuration writes a limit the way people say it: "2 s", "500 ms".
func FormatDuration(d time.Duration) string {
	if d >= time.Second {
		return strconv.FormatFloat(d.Round(time.Millisecond).Seconds(), 'f', -1, 64) + " s"
	}
	return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
}

// FormatSize writes a limit in the largest unit, up to MB, that keeps it whole.
func FormatSize(n int64) string {
	switch {
	case n%MB == 0:
		return fmt.Sprintf("%d MB", n/MB)
	case n%KB == 0:
		return fmt.Sprintf("%d KB", n/KB)
	}
	return fmt.Sprintf("%d B", n)
}

// Milliseconds is d as reports give it, to the microsecond.
func Milliseconds(d time.Duration) float64 {
	return float64(d.Microseconds()) / 1000
}

// RoundScore hides the floating-point error of a sum. It keeps twelve significant digits, or six decimals if that is more.
func RoundScore(score float64) float64 {
	switch size := math.Abs(score); {
	case size >= 1e9:
		return score
	case size >= 1e6:
		return math.Round(score*1e6) / 1e6
	case size == 0:
		return 0 // no negative zero
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(score, 'e', 11, 64), 64)
	return rounded
}

// FormatScore writes a rounded score. As in JSON, only a very small or very large one has an exponent.
func FormatScore(score float64) string {
	score = RoundScore(score)
	size := math.Abs(score)
	isTiny := size != 0 && size < 1e-6
	if isTiny || size >= 1e21 {
		return strings.Replace(strconv.FormatFloat(score, 'e', -1, 64), "e-0", "e-", 1)
	}
	return strconv.FormatFloat(score, 'f', -1, 64)
}

// ParseGrowth reads "20%" as 0.2.
func ParseGrowth(s string) (*float64, error) {
	number, isPercent := strings.CutSuffix(strings.TrimSpace(s), "%")
	share, unit, ok := splitQuantity(number)
	share /= 100
	if !ok || !isPercent || unit != "" {
		return nil, fmt.Errorf("%q is not a percentage; write it like 20%%", s)
	}
	return &share, nil
}

// FormatTolerance writes a tolerance as statements do: 1e-6.
func FormatTolerance(tolerance float64) string {
	return strings.Replace(strconv.FormatFloat(tolerance, 'e', -1, 64), "e-0", "e-", 1)
}
