package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// driver makes a program of a class solution. Every argument of the built-in
// class problems is a list of strings.
const driver = `package main

import (
	"encoding/json"
	"os"
)

func main() {
	var args [][]string
	if err := json.NewDecoder(os.Stdin).Decode(&args); err != nil {
		panic(err)
	}
	if err := json.NewEncoder(os.Stdout).Encode(%s); err != nil {
		panic(err)
	}
}
`

// commandTimeout only turns a hang into an error; no command comes near it.
const commandTimeout = 5 * time.Minute

// A builder runs the Go files in one problem's solutions folder, compiling each
// on first use.
type builder struct {
	sources, scratch string
	driver           string // empty for stdin and stdout
	built            map[string]bool
}

func newBuilder(p problem, scratch string) *builder {
	b := &builder{
		sources: filepath.Join("solutions", p.name),
		scratch: filepath.Join(scratch, p.name),
		built:   map[string]bool{},
	}
	if p.isClass() {
		b.driver = fmt.Sprintf(driver, p.call)
	}
	return b
}

// runTool runs a file that has its own main.
func (b *builder) runTool(file, input string, args ...string) (string, error) {
	return b.run(file, "", input, args...)
}

func (b *builder) runSolution(file, input string) (string, error) {
	return b.run(file, b.driver, input)
}

func (b *builder) run(file, driver, input string, args ...string) (string, error) {
	dir := filepath.Join(b.scratch, strings.TrimSuffix(file, ".go"))
	if !b.built[file] {
		if err := compile(filepath.Join(b.sources, file), driver, dir); err != nil {
			return "", fmt.Errorf("compiling %s: %w", file, err)
		}
		b.built[file] = true
	}
	output, err := execute(dir, input, filepath.Join(dir, "program"), args...)
	if err != nil {
		return "", fmt.Errorf("%s: %w", file, err)
	}
	if b.driver != "" {
		output = strings.TrimSpace(output) // JSON is compared and stored without its newline.
	}
	return output, nil
}

// compile builds dir/program. It works on a copy, because the files of one Go
// package must share a folder.
func compile(path, driver, dir string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	files := map[string][]byte{filepath.Base(path): source}
	if driver != "" {
		files["driver.go"] = []byte(driver)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	args := []string{"build", "-trimpath", "-o", "program"}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			return err
		}
		args = append(args, name)
	}
	_, err = execute(dir, "", "go", args...)
	return err
}

func execute(dir, input, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), commandTimeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		return "", fmt.Errorf("%w: %s", err, strings.TrimSpace(stderr.String()))
	}
	return stdout.String(), nil
}
