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

// A demand holds if every case's verdict is permitted, and one is required.
type demand struct{ permitted, required verdicts }

// folderDemand is the default of a folder of submissions.
func folderDemand(folder string, legacy bool) (d demand, known bool) {
	switch v := verdictNamed(folder); {
	case v == 0:
		return demand{anyVerdict, anyVerdict}, false
	case legacy && v == tle:
		return demand{ac | wa | tle, v}, true
	case legacy && v == rte:
		return demand{anyVerdict, v}, true
	default:
		return demand{ac | v, v}, true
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
