package main

import "strings"

type cell struct{ row, col int }

// draw returns the rows of an n x n grid.
func draw(n int, content func(r, c int) byte) []string {
	rows := make([]string, n)
	for r := range rows {
		row := make([]byte, n)
		for c := range row {
			row[c] = content(r, c)
		}
		rows[r] = string(row)
	}
	return rows
}

// gridArguments returns grids as a JSON array, spelt as the generators spell it
// so that duplicates are equal strings.
func gridArguments(grids ...[]string) string {
	var args []string
	for _, rows := range grids {
		args = append(args, `["`+strings.Join(rows, `","`)+`"]`)
	}
	return "[" + strings.Join(args, ",") + "]"
}
