package remote

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/gavel/gavel/judge/internal/model"
)

// queueBytes bounds the work queue where an account demands a bound. It holds about two batches for each slot.
const queueBytes = 16 * model.MB

// On a cluster, three copies of a stream outlast the loss of a node.
const clusterReplicas = 3

// electionTime is how long a command that is starting waits for a cluster to choose a leader.
const electionTime = 30 * time.Second

func (l *link) openJetStream(ctx context.Context) (err error) {
	l.js, err = jetstream.New(l.Conn)
	if err != nil {
		return err
	}
	l.files, err = jetstream.New(l.Conn, jetstream.WithDefaultTimeout(chunkTimeout))
	if err != nil {
		return err
	}
	stream, err := l.stream(ctx)
	for start := time.Now(); l.mayBeElecting(err) && ctx.Err() == nil && time.Since(start) < electionTime; {
		time.Sleep(renewal / 4)
		stream, err = l.stream(ctx)
	}
	if err != nil {
		return err
	}
	// It may have been made while a node was down. If it cannot be replicated now, it still works.
	if config := stream.CachedInfo().Config; config.Replicas < clusterReplicas && l.ConnectedClusterName() != "" {
		config.Replicas = clusterReplicas
		l.js.UpdateStream(ctx, config)
	}
	return nil
}

// mayBeElecting reports whether an error is what a cluster gives while it has no leader.
func (l *link) mayBeElecting(err error) bool {
	const unavailable = 10008
	hasNoLeader := errors.Is(err, context.DeadlineExceeded) || isRefusal(err, unavailable)
	return l.ConnectedClusterName() != "" && hasNoLeader
}

// isRefusal reports whether JetStream has refused a request with one of some codes.
func isRefusal(err error, codes ...jetstream.ErrorCode) bool {
	refused, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, refused.ErrorCode)
}

// create makes a stream on the terms that the server allows: replicated on a
// cluster that has room, and limited to size only if the account demands a limit.
func (l *link) create(size int64, attempt func(replicas int, maxBytes int64) error) error {
	const maxBytesRequired = 10113
	withReplicas := func(replicas int) error {
		err := attempt(replicas, 0)
		if isRefusal(err, maxBytesRequired) {
			return attempt(replicas, size)
		}
		return err
	}
	if l.ConnectedClusterName() != "" {
		err := withReplicas(clusterReplicas)
		if _, refused := errors.AsType[*jetstream.APIError](err); !refused {
			return err
		}
	}
	return withReplicas(1)
}

// stream is the work queue that all runs share. It is made again if the server has lost it.
func (l *link) stream(ctx context.Context) (jetstream.Stream, error) {
	stream, err := l.js.Stream(ctx, streamName)
	if !errors.Is(err, jetstream.ErrStreamNotFound) {
		return stream, err
	}
	err = l.create(queueBytes, func(replicas int, maxBytes int64) error {
		stream, err = l.js.CreateStream(ctx, jetstream.StreamConfig{
			Name: streamName, Subjects: []string{jobsPrefix + ">"}, Retention: jetstream.WorkQueuePolicy,
			Replicas: replicas, MaxBytes: maxBytes, Discard: jetstream.DiscardNew,
			// A living coordinator submits again what expires.
			MaxAge: time.Hour,
		})
		return err
	})
	if errors.Is(err, jetstream.ErrStreamNameAlreadyInUse) {
		return l.js.Stream(ctx, streamName)
	}
	return stream, err
}

// consumer hands one queue's batches to the workers that are fit for it.
func (l *link) consumer(ctx context.Context, queue string) (jetstream.Consumer, error) {
	stream, err := l.stream(ctx)
	if err != nil {
		return nil, err
	}
	consumer, err := stream.Consumer(ctx, queue)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		return stream.CreateOrUpdateConsumer(ctx, jetstream.ConsumerConfig{
			Durable: queue, FilterSubject: jobsPrefix + queue + ".>", AckPolicy: jetstream.AckExplicitPolicy, AckWait: lease,
			MaxAckPending: -1, MaxWaiting: 1 << 16, InactiveThreshold: 10 * time.Minute,
		})
	}
	return consumer, err
}

// remove deletes all that a run has on the server.
func (l *link) remove(ctx context.Context, run string) error {
	stream, err := l.stream(ctx)
	if err == nil {
		err = stream.Purge(ctx, jetstream.WithPurgeSubject(jobsOf(run)))
	}
	if err == nil {
		err = l.js.DeleteObjectStore(ctx, bucketPrefix+run)
	}
	if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) {
		return nil
	}
	return err
}

// sweep removes the runs whose coordinator is gone. One that was only cut off
// loses no more than the time to send its files again.
func (l *link) sweep(ctx context.Context) {
	var runs []string
	for name := range l.js.ObjectStoreNames(ctx).Name() {
		if run, ours := strings.CutPrefix(strings.TrimPrefix(name, "OBJ_"), bucketPrefix); ours {
			runs = append(runs, run)
		}
	}
	if stream, err := l.stream(ctx); err == nil {
		if info, err := stream.Info(ctx, jetstream.WithSubjectFilter(jobsPrefix+">")); err == nil {
			for subject := range info.State.Subjects {
				if tokens := strings.Split(subject, "."); len(tokens) > 2 {
					runs = append(runs, tokens[len(tokens)-2])
				}
			}
		}
	}
	for _, run := range slices.Compact(slices.Sorted(slices.Values(runs))) {
		if _, err := l.Request(runSubject(run, pingToken), nil, renewal); errors.Is(err, nats.ErrNoResponders) {
			l.remove(ctx, run)
		}
	}
}
