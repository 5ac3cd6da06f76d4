package dataset

// Spelling returns an id as the data set spells it, without reading the task. An unknown id is returned as it is.
func (s *Set) Spelling(id string) string {
	if e := s.entries[keyOf(id)]; e != nil {
		return e.id
	}
	return id
}
