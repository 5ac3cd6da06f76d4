package memo

import (
	"container/list"
	"errors"
	"sync"
)

// An LRU keeps things that are dear to make. While their weight is over its capacity, it discards those that were used
// longest ago, and are not in use.
type LRU[K comparable, V any] struct {
	Capacity int64
	Discard  func(V) // may be nil

	mu     sync.Mutex
	items  map[K]*lruEntry[K, V]
	idle   list.List // of *lruEntry, the oldest first
	weight int64
}

type lruEntry[K comparable, V any] struct {
	key    K
	make   sync.Once
	value  V
	err    error
	weight int64
	users  int
	idle   *list.Element
}

// Take makes a thing unless it is there. A failure is not kept. Without an
// error, the caller must call release when it is done with the thing.
func (s *LRU[K, V]) Take(key K, make func() (V, int64, error)) (value V, release func(), err error) {
	s.mu.Lock()
	item := s.items[key]
	if item == nil {
		item = &lruEntry[K, V]{key: key}
		if s.items == nil {
			s.items = map[K]*lruEntry[K, V]{}
		}
		s.items[key] = item
	}
	item.users++
	if item.idle != nil {
		s.idle.Remove(item.idle)
		item.idle = nil
	}
	s.mu.Unlock()

	item.make.Do(func() {
		item.err = errors.New("the judge failed in preparing it") // if make panics
		defer func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.weight += item.weight
			if item.err != nil {
				s.weight -= item.weight
				delete(s.items, key)
			}
		}()
		item.value, item.weight, item.err = make()
	})
	return item.value, func() { s.release(item) }, item.err
}

func (s *LRU[K, V]) release(item *lruEntry[K, V]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	item.users--
	if item.users == 0 {
		item.idle = s.idle.PushBack(item)
	}
	for s.weight > s.Capacity && s.idle.Len() > 0 {
		oldest := s.idle.Remove(s.idle.Front()).(*lruEntry[K, V])
		delete(s.items, oldest.key)
		s.weight -= oldest.weight
		if s.Discard != nil {
			s.Discard(oldest.value)
		}
	}
}
