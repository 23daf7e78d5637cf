package verify

// Terms is the earlier name of SuiteData.
type Terms = SuiteData

// Fate is the earlier name of ArtifactChange.
type Fate = ArtifactChange

// Fates is the earlier name of Changes.
func (m *Migration) Fates(work *Work) []Fate { return m.Changes(work) }
