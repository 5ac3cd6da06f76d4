package icpc

import "strings"

// verdicts is a set of Gavel's verdicts.
type verdicts uint8

const (
	ac verdicts = 1 << iota
	wa
	tle
	mle
	ole
	re
	ce

	rte        = re | mle
	anyFailure = wa | tle | ole | rte
	anyVerdict = ac | anyFailure
)

func (v verdicts) names() []string {
	var names []string
	for i, name := range []string{"AC", "WA", "TLE", "MLE", "OLE", "RE", "CE"} {
		if v&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

func lettersOf(name string) string {
	return strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(strings.TrimSpace(name)))
}

// verdictNamed knows the format's and DOMjudge's names for verdicts and their
// folders. It gives 0 for any other.
func verdictNamed(name string) verdicts {
	switch lettersOf(name) {
	case "ac", "accepted", "correct":
		return ac
	case "wa", "wronganswer", "nooutput", "presentationerror":
		return wa
	case "tle", "timelimit", "timelimitexceeded":
		return tle
	case "rte", "re", "runtimeerror", "runerror":
		return rte
	case "mle", "memorylimit", "memorylimitexceeded":
		return mle
	case "ole", "outputlimit", "outputlimitexceeded":
		return ole
	case "ce", "compilererror", "compileerror":
		return ce
	case "rejected":
		return anyFailure
	case "bruteforce":
		return tle | rte
	}
	return 0
}

// An expectation is met if every case has a permitted verdict, and at least one has a required verdict.
type expectation struct{ permitted, required verdicts }

// folderExpectation returns what is expected by default of the submissions in a folder.
func folderExpectation(folder string, legacy bool) (d expectation, known bool) {
	switch v := verdictNamed(folder); {
	case v == 0:
		return expectation{anyVerdict, anyVerdict}, false
	case legacy && v == tle:
		return expectation{ac | wa | tle, v}, true
	case legacy && v == rte:
		return expectation{anyVerdict, v}, true
	default:
		return expectation{ac | v, v}, true
	}
}

// expectedResults reads DOMjudge's tag, which lists the verdicts that a source
// may end with. It gives 0 if there is none.
func expectedResults(source string) (all verdicts) {
	for _, tag := range []string{"@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"} {
		_, rest, _ := strings.Cut(source, tag)
		line, _, _ := strings.Cut(rest, "\n")
		for name := range strings.SplitSeq(line, ",") {
			all |= verdictNamed(strings.TrimRight(name, "*/ \t\r"))
		}
	}
	return all
}
