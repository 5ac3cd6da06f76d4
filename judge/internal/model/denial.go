package model

// The values of CaseResult.SandboxDenied.
const (
	DeniedProcess = "process"
	DeniedRead    = "read"
	DeniedWrite   = "write"
	DeniedSocket  = "socket"
)
