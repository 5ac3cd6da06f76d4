package model

// StandingsOrder tells users how the standings are ordered.
const StandingsOrder = "problems solved, then points (at most 1 a problem), then the sum of places"
