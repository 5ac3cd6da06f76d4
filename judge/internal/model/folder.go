package model

// A Folder puts files in a solution's working folder before each run, and takes files from there after it. It is no
// part of a stored result's key, and is not sent to workers, so only a local run that reuses nothing may have one.
type Folder interface {
	Fill(dir string) error
	// Collect must follow no link out of dir, since the solution may have made it.
	Collect(dir string) error
}
