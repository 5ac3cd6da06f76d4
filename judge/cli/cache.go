package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gavel/gavel/judge/internal/engine"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
	"github.com/gavel/gavel/judge/internal/text"
)

func (a *app) cacheCommand() *cli.Command {
	return &cli.Command{
		Name:      "cache",
		Usage:     "show or clear the cache of builds and results",
		ArgsUsage: "[show | clear]",
		Description: `GAVEL_CACHE names the folder, and GAVEL_CACHE_LIMIT the size to which it trims
itself. Clearing is safe while other runs use it.`,
		Action: a.cache,
	}
}

func (a *app) cache(c *cli.Context) error {
	if _, err := arguments(c, 0, 1); err != nil {
		return err
	}
	cache, err := engine.OpenCache("")
	if err != nil {
		return err
	}
	if cache.Dir() == "" {
		return fmt.Errorf("there is no cache: %w; set GAVEL_CACHE to a folder", cache.Failure())
	}
	switch action := c.Args().First(); action {
	case "", "show":
	case "clear":
		if err := cache.Clear(); err != nil {
			return fmt.Errorf("cannot clear the cache: %w", err)
		}
	default:
		return fmt.Errorf("the cache cannot %q; say `gavel cache show` or `gavel cache clear`", action)
	}
	fmt.Fprintln(a.stdout, text.Inert(cache.Dir()))
	var total int64
	for _, kind := range store.Kinds {
		count, size := cache.Usage(kind)
		total += size
		fmt.Fprintf(a.stdout, "  %-11s %6d %9.1f MB\n", kind, count, float64(size)/model.MB)
	}
	fmt.Fprintf(a.stdout, "  %-18s %9.1f MB of %s\n", "total", float64(total)/model.MB, model.FormatSize(cache.Limit()))
	return nil
}
