package disk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"
)

// A Folder is one that no other Gavel command writes into until it is unlocked.
type Folder struct {
	root *os.Root
	lock *os.File
}

// Lock waits until no other command holds dir, and then finishes or discards
// what a killed one left there. It calls onWait, unless nil, once if the wait is long.
//
// The lock is a flock on the folder itself, so it needs no file, and the kernel
// releases it however the process ends.
func Lock(ctx context.Context, dir string, onWait func()) (*Folder, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot write into %s: %w", dir, Reason(err))
	}
	f := &Folder{root: root}
	f.lock, err = root.Open(".")
	if err == nil {
		err = waitForLock(ctx, f.lock, onWait)
	}
	if err == nil {
		err = f.recoverKilled()
	}
	if err != nil {
		f.Unlock()
		return nil, err
	}
	return f, nil
}

// Path is the name that the folder was locked by.
func (f *Folder) Path() string { return f.root.Name() }

// Unlock releases the lock, so that another command can write into the folder.
func (f *Folder) Unlock() {
	f.lock.Close()
	f.root.Close()
}

// waitForLock polls, because a blocking flock could not be cancelled.
func waitForLock(ctx context.Context, dir *os.File, onWait func()) error {
	const interval, triesBeforeNotice = 10 * time.Millisecond, 100
	for tries := 1; ; tries++ {
		// Any other error means that the file system has no locks, which must not make it unusable.
		if err := syscall.Flock(int(dir.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) {
			return nil
		}
		if tries == triesBeforeNotice && onWait != nil {
			onWait()
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(interval):
		}
	}
}
