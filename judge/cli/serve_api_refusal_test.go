package cli_test

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
)

func TestAPIRefusalsReachAClientThatSendsEverythingFirst(t *testing.T) {
	t.Parallel()
	s := startAPI(t, nil)
	body := strings.Repeat(" ", 12<<20)
	for route, want := range map[string]int{"/wrong/run_code": 401, "/nowhere": 404, "/health": 405} {
		connection, err := net.Dial("tcp", s.address)
		s.project.Check(err)
		defer connection.Close()
		_, err = fmt.Fprintf(connection, "POST %s HTTP/1.1\r\nHost: gavel\r\nContent-Length: %d\r\n\r\n%s", route, len(body), body)
		s.project.Check(err)
		response, err := http.ReadResponse(bufio.NewReader(connection), nil)
		s.project.Check(err)
		if response.StatusCode != want {
			t.Errorf("%s answered %d, want %d", route, response.StatusCode, want)
		}
	}
}

func TestAPIRefusalsNameTheirFieldOnce(t *testing.T) {
	t.Parallel()
	s := startAPI(t, nil)
	for problem, start := range map[string]string{
		`{"limits": {"time": "soon"}, "tests": "assert 1"}`:          `problem.limits.time: "soon"`,
		`{"tests": "def check_add():\n    assert add(1, 2) == 3\n"}`: "problem.tests: tests.py: the tests only define or import things",
	} {
		status, answer := s.judge("def add(a, b): return 0", problem)
		if status != http.StatusBadRequest || !strings.HasPrefix(fmt.Sprint(answer["error"]), start) {
			t.Errorf("%s: got %d %v", problem, status, answer)
		}
	}
}

func TestAPIOffersOnlyLanguagesThatItTakes(t *testing.T) {
	t.Parallel()
	_, answer := startAPI(t, nil).call("POST", "/{token}/run_code", apiToken, jsonObject{"language": "fortran77", "code": ""})
	if message := fmt.Sprint(answer["error"]); !strings.Contains(message, "python") || strings.Contains(message, "executable") {
		t.Errorf("it answered %s", message)
	}
}
