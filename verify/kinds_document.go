package verify

// documentKinds judge what artifacts say.
func documentKinds() map[string]rule {
	return map[string]rule{
		"created":             &createdRule{},
		"sections":            &sectionsRule{},
		"frontmatter":         &frontmatterRule{},
		"edges":               &edgesRule{},
		"substance":           &substanceRule{},
		"hierarchy":           &hierarchyRule{},
		"decides":             &decidesRule{},
		"propagated":          &propagatedRule{},
		"superseded":          &supersededRule{},
		"no-dangling":         &noDanglingRule{},
		"section-moved":       &sectionMovedRule{},
		"requirements-cited":  &requirementsCitedRule{},
		"requirements-tested": &requirementsTestedRule{},
		"verifiable":          &verifiableRule{},
		"work-items":          &workItemsRule{},
		"finding-references":  &findingReferencesRule{},
		"finding-order":       &findingOrderRule{},
		"finding-follow-ups":  &findingFollowUpsRule{},
		"recall":              &recallRule{},
	}
}
