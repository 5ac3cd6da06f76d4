package cli_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nkeys"

	"github.com/gavel/gavel/judge/internal/judgetest"
)

func trustProject(more judgetest.Files) judgetest.Files {
	more["judge.yaml"], more["a.c"] = "problems: {Quiet: {cases: [{input: '', output: ''}], solutions: a.c}}", "int main(void) {}"
	return more
}

// openURL reaches the test's own server, by an address that is not loopback's.
func (f *farm) openURL(user string) string { return "nats://" + user + "0.0.0.0:" + f.port }

func (f *farm) refuses(want string, argv ...string) string {
	f.T.Helper()
	printed := f.Start(argv...).Exits(2)
	if !strings.Contains(printed, want) {
		f.T.Errorf("%v does not say %q:\n%s", argv, want, printed)
	}
	return printed
}

func TestRemoteRefusesAnOpenServerBeyondLoopback(t *testing.T) {
	f := newFarm(t, trustProject(judgetest.Files{}))
	f.refuses("no credentials are given", "gavel", "worker", "--nats", f.openURL(""))
	f.refuses("does not ask for credentials", "gavel", "run", "--nats", f.openURL("ada:unchecked@"))
	f.worker()
	f.Start("gavel", "run", "--nats", f.openURL(""), "--nats-allow-unauthenticated").Exits(0)
}

func TestRemoteKeepsPasswordsOutOfSight(t *testing.T) {
	f := newFarm(t, trustProject(judgetest.Files{}), "--user", "ada", "--pass", "s3cret")
	worker := f.worker("--nats", f.openURL("ada:s3cret@"))
	printed := f.Start("env", "NATS_USER=ada", "NATS_PASSWORD=s3cret", "gavel", "run", "--nats", f.openURL(""), "--json", "-").Exits(0) +
		f.refuses("Authorization Violation", "gavel", "run", "--nats", f.openURL("bob:s3cret@"), "--json", "-") +
		f.refuses("is not a server's URL", "gavel", "run", "--nats", f.openURL("ada:s3cret/x@"), "--json", "-") + worker.String()
	if strings.Contains(printed, "s3cret") {
		t.Errorf("the password shows:\n%s", printed)
	}
}

func TestRemoteLogsInWithAnNKey(t *testing.T) {
	user, _ := nkeys.CreateUser()
	seed, _ := user.Seed()
	public, _ := user.PublicKey()
	config := "authorization {users: [{nkey: " + public + "}]}"
	f := newFarm(t, trustProject(judgetest.Files{"user.nk": string(seed), "server.conf": config}), "-c", "server.conf")
	f.worker("--nats-creds", f.Path("user.nk"))
	f.Start("gavel", "run", "--nats", f.openURL(""), "--nats-creds", "user.nk").Exits(0)
	f.refuses("neither NATS credentials nor", "gavel", "run", "--nats", f.url(), "--nats-creds", "a.c")
}

func TestRemoteUsesCertificates(t *testing.T) {
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IsCA: true, BasicConstraintsValid: true,
		IPAddresses: []net.IP{net.IPv4zero, {127, 0, 0, 1}},
	}
	cert, _ := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	secret, _ := x509.MarshalPKCS8PrivateKey(key)
	f := newFarm(t, trustProject(judgetest.Files{
		"cert.pem": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})),
		"key.pem":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: secret})),
	}), "--tlsverify", "--tlscert", "cert.pem", "--tlskey", "key.pem", "--tlscacert", "cert.pem")
	flags := []string{"--nats-ca", f.Path("cert.pem"), "--nats-cert", f.Path("cert.pem"), "--nats-key", f.Path("key.pem")}
	f.worker(flags...)
	f.Start(append([]string{"gavel", "run", "--nats", f.openURL("")}, flags...)...).Exits(0)
	f.refuses("certificate", "gavel", "run", "--nats", f.url())
}
