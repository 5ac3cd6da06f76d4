package model

// SidecarSuffix follows a loose solution's stem in the name of the file that has its problem's title and terms.
const SidecarSuffix = ".problem.yaml"
