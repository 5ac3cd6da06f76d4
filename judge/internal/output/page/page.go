// Package page writes a report as one HTML file that needs no network.
//
// The file holds data and a script that draws it. Folder shared has the look and the rendering that all
// pages share, and folder parts has what the pages of reports and of samples are built from.
package page

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"io"
	"io/fs"

	"github.com/gavel/gavel/judge/result"
)

//go:embed shared/*.css shared/*.js parts/*.css parts/*.js report/*.js samples/*.css samples/*.js arena/*.css arena/*.js
var assets embed.FS

// opening is the report's page up to its data. The notice is not in a noscript element, since the script may instead
// be blocked by the content security policy of a server that hosts the file.
const opening = `<!doctype html>
<meta name="generator" content="gavel">
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src '%s'; script-src '%s'; ` +
	`img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gavel report</title>
<link rel="icon" href="data:,">
<style>%s</style>
<main><p>Loading the report. If this stays, allow JavaScript, or download the file and open it.</p></main>
`

// Write writes the page of a run or of a ranking, a solution at a time.
func Write(w io.Writer, report *result.Report) error {
	out, finish := begin(w, "report")
	if err := writeData(out, report); err != nil {
		return err
	}
	return finish()
}

// begin writes the page of a folder up to its data. finish writes the rest.
func begin(w io.Writer, folder string) (out *bufio.Writer, finish func() error) {
	style, script := bundle("*.css", "parts", folder), bundle("*.js", "parts", folder)
	out = bufio.NewWriterSize(w, 64<<10)
	fmt.Fprintf(out, opening, hashSource(style), hashSource(script), style)
	return out, func() error {
		fmt.Fprintf(out, "<script>%s</script>\n", script)
		return out.Flush()
	}
}

const arenaPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gavel</title>
<link rel="icon" href="data:,">
<style>%s</style>
<header></header>
<aside id="news" role="status"></aside>
<main><noscript>The arena needs JavaScript.</noscript></main>
<script>%s</script>
`

// Arena is the page of gavel serve, with the content security policy that fits it.
func Arena() (html []byte, policy string) {
	style, script := bundle("*.css", "arena"), bundle("*.js", "arena")
	return fmt.Appendf(nil, arenaPage, style, script), fmt.Sprintf(
		"default-src 'none'; style-src '%s'; script-src '%s'; connect-src 'self'; img-src 'self' data:; "+
			"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'", hashSource(style), hashSource(script))
}

// bundle joins a page's assets of one kind, the shared ones first.
func bundle(pattern string, folders ...string) []byte {
	var all []byte
	for _, folder := range append([]string{"shared"}, folders...) {
		names, _ := fs.Glob(assets, folder+"/"+pattern) // the files are part of the binary
		for _, name := range names {
			content, _ := assets.ReadFile(name)
			all = append(all, content...)
		}
	}
	// A browser drops a checkout's carriage returns before it takes the hash.
	return bytes.ReplaceAll(all, []byte("\r"), nil)
}

func hashSource(content []byte) string {
	sum := sha256.Sum256(content)
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
