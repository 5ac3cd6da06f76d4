package model

// SidecarSuffix ends the name of the file with the title and settings of a problem that has no manifest. The name
// starts with that of the solution, without its extension.
const SidecarSuffix = ".problem.yaml"
