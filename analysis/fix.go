package analysis

import "omplens/outline/source"

// Fix is a change to the source that mends a finding, or a refactoring.
type Fix struct {
	Title string
	// Safe is whether it mends the witnessed fault, or for a speed rule keeps
	// behaviour. Only an editor offers one that is not.
	Safe  bool
	Edits []Edit // which do not overlap; they may be in any of the project's files
}

// Edit puts Text in place of a range of the text that was analysed.
type Edit struct {
	Range source.Range
	Text  string
}
