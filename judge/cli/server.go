package cli

import (
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/remote"
)

var serverSettings = []string{"nats-creds", "nats-ca", "nats-cert", "nats-key", "nats-allow-unauthenticated", "nats-wait"}

func serverFlags(usage string) []cli.Flag {
	return []cli.Flag{
		option("nats", usage),
		option("nats-creds", "log in with the NATS credentials or the NKey seed in `FILE`"),
		option("nats-ca", "trust the server's certificate if the authority in `FILE` signed it"),
		option("nats-cert", "present the client certificate in `FILE`"),
		option("nats-key", "the `FILE` with that certificate's key"),
		toggle("nats-allow-unauthenticated", "use a server beyond loopback that checks no credentials"),
	}
}

// coordinatorFlags are those of the commands that can have workers judge.
func coordinatorFlags() []cli.Flag {
	return append(serverFlags("have the workers of the NATS server at `URL` judge"),
		option("nats-wait", "give up after `D` without the server or a fit worker (default: 1m)"))
}

func readServer(c *cli.Context, o *judgingOptions) error {
	if !c.IsSet("nats") {
		if at := slices.IndexFunc(serverSettings, c.IsSet); at >= 0 {
			return fmt.Errorf("--%s needs a server; add --nats URL", serverSettings[at])
		}
		return nil
	}
	o.wait = time.Minute
	o.server = &remote.Server{
		URL: c.String("nats"), Credentials: c.String("nats-creds"), CA: c.String("nats-ca"),
		Cert: c.String("nats-cert"), Key: c.String("nats-key"),
		User: os.Getenv("NATS_USER"), Password: os.Getenv("NATS_PASSWORD"), Token: os.Getenv("NATS_TOKEN"),
		AllowUnauthenticated: c.Bool("nats-allow-unauthenticated"),
	}
	return parseFlag(c, "nats-wait", &o.wait, parseSpan)
}
