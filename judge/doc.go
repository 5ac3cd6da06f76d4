// Package judge judges solutions as the gavel command does.
//
// An [Engine] takes a [Problem] and a [Submission] as values, and serves any number of
// goroutines. A [Suite] is a manifest on disk or in a file system, and gives a whole [Report].
//
// Solutions are started by helper processes, which are the calling program run again
// with the same arguments, variables and folder. This package takes them over while it
// is initialised, so main never runs in them; but the init functions of other packages may.
package judge
