package sandbox

import (
	"os"
	"os/exec"
	"os/signal"
	"sync"

	"golang.org/x/sys/unix"
)

// ownChildren are the processes that this one has started, and will wait for itself.
var ownChildren = struct {
	sync.RWMutex // held for reading from a child's start until it is listed
	ids          sync.Map
}{}

func startOwnChild(command *exec.Cmd, start func(*exec.Cmd) error) error {
	ownChildren.RLock()
	defer ownChildren.RUnlock()
	err := start(command)
	if err == nil {
		ownChildren.ids.Store(command.Process.Pid, true)
	}
	return err
}

func waitForOwnChild(command *exec.Cmd) error {
	defer ownChildren.ids.Delete(command.Process.Pid)
	return command.Wait()
}

// ReapOrphans does the duty of process 1, if this is that, as in a container without an init. The programs of a
// launcher that has ended are then its children, and would stay as zombies. It is for a main function to call,
// since it takes every child that this package has not started for an orphan.
func ReapOrphans() {
	if os.Getpid() != 1 {
		return
	}
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, unix.SIGCHLD)
	go func() {
		for {
			reapOrphansNow()
			<-ended
		}
	}()
}

func reapOrphansNow() {
	processes := scanProcesses()
	ownChildren.Lock()
	defer ownChildren.Unlock()
	for _, process := range processes {
		if _, isOwn := ownChildren.ids.Load(process.pid); process.parent == 1 && !isOwn {
			unix.Wait4(process.pid, nil, unix.WNOHANG, nil)
		}
	}
}
