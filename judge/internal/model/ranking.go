package model

// StandingsOrder words the order of the standings.
const StandingsOrder = "problems solved, then points (at most 1 a problem), then the sum of places"
