package main

import (
	"encoding/json"
	"math/bits"
)

// A canvas is a 5 x 5 area of Balance's plane, with a set bit for each black
// cell. It sits inside a white frame of 7 rows of 7, stored 8 bits a row.
type canvas uint64

const (
	canvasSide        = 5
	stride            = 8
	drawable   canvas = 0x3e3e3e3e3e00
	framed     canvas = 0x7f7f7f7f7f7f7f
)

// A moveSearch is Balance's brute force. It knows nothing of nesting: it makes
// every allowed move, with one cell for a block, on a canvas larger than the
// picture. Reaching the target shows "Possible". Failing to is only evidence for
// "Impossible", since the real plane has more room.
type moveSearch struct {
	// class holds the same number for canvases that moves join, and 0 for those
	// not yet reached. It is indexed by canvas.index.
	class   []uint8
	classes uint8
}

func newMoveSearch() *moveSearch {
	return &moveSearch{class: make([]uint8, 1<<(canvasSide*canvasSide))}
}

func (s *moveSearch) answer(_ *builder, c testCase) (string, error) {
	var pictures [2][]string
	if err := json.Unmarshal([]byte(c.input), &pictures); err != nil {
		return "", err
	}
	if len(pictures[0]) >= canvasSide {
		return "", errTooLarge
	}
	initial, target := canvasOf(pictures[0]), canvasOf(pictures[1])
	if s.class[initial.index()] == 0 {
		s.explore(initial)
	}
	if s.class[initial.index()] == s.class[target.index()] {
		return `"Possible"`, nil
	}
	return `"Impossible"`, nil
}

// explore gives a new class to all that can be reached from start. Every move
// can be undone, so classes never overlap.
func (s *moveSearch) explore(start canvas) {
	s.classes++
	s.class[start.index()] = s.classes
	blacks := start.components()
	whites := (framed &^ start).components()
	for queue := []canvas{start}; len(queue) > 0; queue = queue[1:] {
		for cells := drawable; cells != 0; cells &= cells - 1 {
			next := queue[0] ^ cells.first()
			if s.class[next.index()] == 0 && next.clean() &&
				next.components() == blacks && (framed&^next).components() == whites {
				s.class[next.index()] = s.classes
				queue = append(queue, next)
			}
		}
	}
}

func canvasOf(picture []string) (black canvas) {
	for r, row := range picture {
		for c, colour := range row {
			if colour == '.' {
				black |= 1 << (stride*(r+1) + c + 1)
			}
		}
	}
	return black
}

// index packs the drawable cells into 25 bits.
func (c canvas) index() (packed int) {
	for r := range canvasSide {
		packed = packed<<canvasSide | int(c>>(stride*(r+1)+1))&(1<<canvasSide-1)
	}
	return packed
}

// clean looks for a 2 x 2 chessboard, which is the only way to be unclean, and
// always is: walks that joined both of its diagonals would have to cross.
func (c canvas) clean() bool {
	right := c >> 1
	below := c >> stride
	across := c >> (stride + 1)
	return (c^right)&(c^below)&^(c^across) == 0
}

// components counts the groups of set cells that are joined by sides.
func (c canvas) components() (count int) {
	for ; c != 0; count++ {
		for edge := c.first(); edge != 0; {
			c &^= edge
			edge = c & (edge<<1 | edge>>1 | edge<<stride | edge>>stride)
		}
	}
	return count
}

func (c canvas) first() canvas { return 1 << bits.TrailingZeros64(uint64(c)) }
