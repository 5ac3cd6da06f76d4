package sandbox

// Features are the kernel facilities that launchers use. The zero value still
// applies limits, by polling, and confines nothing.
type Features struct {
	// LandlockAccess and LandlockScopes are the rights that Landlock can withhold, as its own masks.
	LandlockAccess, LandlockScopes uint64
	// Namespaces says that a user and a mount namespace take the place of Landlock.
	Namespaces bool
	// ShowsVariables says that /proc shows a process's variables even to another user namespace, as under gVisor.
	ShowsVariables bool
	Seccomp        bool
	// SeccompFlags are those with which a filter is installed.
	SeccompFlags uintptr
	Trace        bool
}

func (f Features) hasLandlock() bool { return f.LandlockAccess != 0 }

// A Guard is one promise of the sandbox.
type Guard struct {
	Name     string
	Promise  string
	Needs    string
	Enforced bool
}

// Guards lists the promises, and whether f keeps them.
func (f Features) Guards() []Guard {
	const toIsolate = "Landlock (Linux 5.13) or user namespaces"
	isolates := f.hasLandlock() || f.Namespaces
	return []Guard{
		{"files", "reads only its toolchain and artifact, writes only to its scratch folder",
			"seccomp, with " + toIsolate, isolates && f.Seccomp},
		{"network", "opens no socket", "seccomp", f.Seccomp},
		{"environment", "sees none of the caller's variables", toIsolate, isolates && !f.ShowsVariables},
		{"signals", "cannot signal or trace another process", "seccomp and ptrace", f.Seccomp && f.Trace},
		{"processes", "starts a bounded number of threads and processes, and none outlives its case",
			"seccomp and ptrace", f.Seccomp && f.Trace},
	}
}
