package cli_test

import (
	"context"
	"fmt"
	"net"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

// largeCaseProject has a case of many chunks, and a solution that counts its bytes.
func largeCaseProject(size int) judgetest.Files {
	return judgetest.Files{
		"judge.yaml": "problems: {P: {cases: cases, solutions: a.c}}",
		"a.c":        "#include <stdio.h>\nint main(void) { int n = 0; while (getchar() != EOF) n++; printf(\"%d\", n); }",
		"cases/1.in": strings.Repeat("x", size-1) + "\n", "cases/1.ans": fmt.Sprint(size),
	}
}

func TestRemoteUsesAnAccountThatRequiresMaxBytes(t *testing.T) {
	files := largeCaseProject(5 << 20)
	files["server.conf"] = "accounts {A {jetstream {max_bytes_required: true, max_file: 32MB}, users: [{user: a, password: b}]}}\n" +
		"no_auth_user: a"
	f := newFarm(t, files, "-c", "server.conf")
	f.worker()
	f.remote().Exits(0)
}

func TestRemoteHandsAJobToAWorkerWithRoom(t *testing.T) {
	f := newFarm(t, largeCaseProject(12<<20))
	// It can build and run a small program, but cannot store the case.
	full := f.Start("bash", "-c", "ulimit -f 8192; exec gavel worker --jobs 1 --name full --nats "+f.url())
	full.Says("is ready")
	if printed := f.remote().Exits(2); !strings.Contains(printed, "on the worker full") {
		t.Errorf("alone, the worker is not named:\n%s", printed)
	}
	f.worker()
	f.remote("--repeat", "6").Exits(0)
}

// startCluster starts three NATS nodes, and returns them by name once they have elected a leader.
func startCluster(f *judgetest.Project) (url string, nodes map[string]*judgetest.Process) {
	var ports, urls, routes []string
	for range 6 {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		f.Check(err)
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		ports = append(ports, port)
		listener.Close()
	}
	for i := range 3 {
		urls = append(urls, "nats://127.0.0.1:"+ports[i])
		routes = append(routes, "nats://127.0.0.1:"+ports[3+i])
	}
	nodes = map[string]*judgetest.Process{}
	hasLeader := func() bool {
		for _, node := range nodes {
			if !strings.Contains(node.String(), "metadata leader") {
				return false
			}
		}
		return true
	}
	// Nodes of NATS 2.9 that dial each other at once may all drop their routes as duplicates, and never elect a leader.
	for range 5 {
		for i := range 3 {
			name := fmt.Sprint("node", i)
			nodes[name] = f.Start("nats-server", "-a", "127.0.0.1", "-p", ports[i], "-js", "-sd", f.T.TempDir(), "-n", name,
				"--cluster_name", "test", "--cluster", routes[i], "--routes", strings.Join(routes, ","))
		}
		deadline := time.Now().Add(25 * time.Second)
		nodes["node0"].Until("an election", func() bool { return hasLeader() || time.Now().After(deadline) })
		if hasLeader() {
			return strings.Join(urls, ","), nodes
		}
		for _, node := range nodes {
			node.End(syscall.SIGKILL)
		}
	}
	f.T.Fatalf("the cluster did not form:\n%s", nodes["node0"])
	return "", nil
}

func TestRemoteOutlastsANodeOfACluster(t *testing.T) {
	t.Parallel()
	f := judgetest.NewProject(t, largeCaseProject(1<<20), "gcc", "nats-server")
	url, nodes := startCluster(f)
	conn, err := nats.Connect(url)
	f.Check(err)
	defer conn.Close()
	js, err := jetstream.New(conn)
	f.Check(err)

	run := f.Start("gavel", "run", "--nats", url)
	var queue *jetstream.StreamInfo
	run.Until("a replicated queue", func() bool {
		stream, err := js.Stream(context.Background(), "GAVEL1")
		if err == nil {
			queue = stream.CachedInfo()
		}
		return err == nil && queue.Config.Replicas == 3 && queue.State.Msgs > 0
	})
	// A node that is told to stop hands its leadership over, which spares the test an election's time-out.
	nodes[queue.Cluster.Leader].End(syscall.SIGINT)
	f.Start("gavel", "worker", "--nats", url, "--jobs", "1")
	run.Exits(0)
}

// slowLink leads to the farm's server, and carries 512 KB a second each way.
func (f *farm) slowLink() (url string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	f.Check(err)
	f.T.Cleanup(func() { listener.Close() })
	carry := func(to, from net.Conn) {
		defer to.Close()
		buffer := make([]byte, 32<<10)
		for {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			time.Sleep(time.Duration(n) * time.Second / (512 << 10))
			to.Write(buffer[:n])
		}
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			server, err := net.Dial("tcp", "127.0.0.1:"+f.port)
			if err != nil {
				client.Close()
				continue
			}
			go carry(client, server)
			go carry(server, client)
		}
	}()
	return "nats://" + listener.Addr().String()
}

// The case takes six seconds to cross, which is longer than the NATS client's default timeout.
func TestRemoteCarriesAFileOverASlowLink(t *testing.T) {
	t.Parallel()
	t.Run("to a worker", func(t *testing.T) {
		f := newFarm(t, largeCaseProject(3<<20))
		f.worker("--nats", f.slowLink())
		f.remote().Exits(0)
	})
	t.Run("from the coordinator", func(t *testing.T) {
		f := newFarm(t, largeCaseProject(3<<20))
		f.worker()
		f.remote("--nats", f.slowLink()).Exits(0)
	})
}
