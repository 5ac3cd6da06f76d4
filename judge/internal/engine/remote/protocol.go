// Package remote is the executor for many machines. NATS JetStream does the
// queueing, the delivering again, and the carrying of files.
//
//	coordinator ── call: who can do this? ──▶ every worker
//	coordinator ── batch ──▶ work queue ──▶ a fit worker
//	coordinator ── large files ──▶ the run's object store ──▶ workers
//	coordinator ◀── claim, renewals, results ── that worker
//
// Only the coordinator knows what is still to be done. A worker acknowledges a
// batch when it has answered, and also whenever it gives up; the coordinator
// submits again whatever has left the queue unanswered. So a lost server, a lost
// file and a draining worker are all the same thing, and a batch is delivered
// twice only if its worker is gone, or if it came to a worker that it avoids.
package remote

import (
	"bytes"
	"encoding/gob"
	"time"

	"github.com/gavel/gavel/judge/result"

	"github.com/gavel/gavel/judge/internal/engine/grade"
	"github.com/gavel/gavel/judge/internal/engine/store"
	"github.com/gavel/gavel/judge/internal/model"
)

// The names carry the protocol's version, so that releases which differ in it never meet.
const (
	streamName   = "GAVEL1"
	bucketPrefix = "gavel1_"
	callSubject  = "gavel1.call"
	jobsPrefix   = "gavel1.jobs." // then the queue, the run and the batch
	runPrefix    = "gavel1.run."  // then the run, and one of the following

	claimToken   = "claim"
	resultsToken = "results"
	offerToken   = "offer"
	pingToken    = "ping"
)

// revision is to be raised when a job gains a field that an older worker would ignore. It goes into
// the names of queues, so such a worker never takes the job, while the subjects that a server permits stay the same.
const revision = 7

func runSubject(run, token string) string { return runPrefix + run + "." + token }

// bucketStream and chunkSubject are where NATS keeps an object store, and one object's content.
func bucketStream(bucket string) string { return "OBJ_" + bucket }

func chunkSubject(bucket, object string) string { return "$O." + bucket + ".C." + object }

func jobsOf(run string) string { return jobsPrefix + "*." + run + ".*" }

const (
	// A worker that has been silent for lease has lost its batch.
	lease, renewal = 5 * time.Second, time.Second
	requestTimeout = 5 * time.Second
	// A file up to this size travels in its batch: fetching it would cost more than judging it.
	inlineSize = 2 << 10
	// Messages stop growing here, well below the megabyte that a server allows by default.
	messageSize = 256 << 10
	// A stored file travels a chunk at a time, so that it never holds up the connection's other messages for long.
	// Each chunk has chunkTimeout, and the whole file has no limit.
	chunkSize, chunkTimeout = 256 << 10, 20 * time.Second
)

// A call asks workers to serve a queue.
type call struct {
	Run   string
	Needs needs
}

// An offer answers a call. Without a Refusal, the worker serves the queue.
type offer struct {
	Queue, Worker, Refusal string
	Uninstalled            bool // it knows the languages, but lacks a compiler
}

// A file is named by its content.
type file struct {
	Digest model.Digest
	Stored bool // in the run's object store, and not in Data
	Data   []byte
}

// A batch is some cases of one job; or none, which asks for its solution's build.
type batch struct {
	Run   string
	ID    uint64
	Needs needs
	Job   file // holds a job
	Cases []batchCase
	Avoid []string // the workers that have already failed at it
}

type batchCase struct {
	// Case has all but its content, so that no field can be left behind.
	Case          model.Case
	Input, Answer file
	// Gob cannot tell nil from empty.
	HasAnswer, HasCheckerArgs bool
}

// A job is a grade.Job without what belongs to one machine.
type job struct {
	Solution            source
	Checker, Interactor *jury
	Compare             result.Checker
	Passes              int
	Files               result.Files
	PossibleFiles       []result.Files
	Scored              bool
	HasReference        bool
	Settings            grade.Settings
}

type jury struct {
	Info   result.JuryInfo
	Source source
}

// A source is a program's files. It names its language, and holds no command.
type source struct {
	Name, Path, Entry, Build string
	Helpers                  []string
	Variant                  model.Variant
	Definition               string
	Kind                     model.Kind // of the problem that it is built for
	Limits                   model.Limits
	Expected                 int
	Repeated                 bool
	Files                    []sourceFile
	Libraries                []string
}

type sourceFile struct {
	Path     string
	OfGrader bool
	file     model.Blob // on the coordinator
	Content  file
}

// A claim asks whether a batch is wanted. The reply is empty if it is not.
type claim struct {
	Batch   uint64
	Renewal bool
}

// results answer a batch. Its cases that have no outcome are to be submitted again.
type results struct {
	Batch     uint64
	Worker    result.Worker
	Toolchain string
	Built     *built
	Outcomes  []outcome
	Busy      time.Duration // with those outcomes
	// Error fails the whole batch; but if Lacks is set, only that file was not to be had.
	Error string
	Lacks *model.Digest
}

type built struct {
	Failure, Output, Build string
	Reason                 result.Reason
	Sources                store.Key
	Cached                 bool
	Notes, Tools           []string
}

type outcome struct {
	grade.Outcome
	Error string
}

// encode uses gob because JSON would mangle names that are not UTF-8.
func encode(message any) []byte {
	var b bytes.Buffer
	gob.NewEncoder(&b).Encode(message) // plain data into memory cannot fail
	return b.Bytes()
}

func decode[T any](data []byte) (message T, err error) {
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&message)
	return message, err
}
