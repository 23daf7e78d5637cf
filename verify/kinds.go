package verify

// kinds returns an empty rule for each name that a scenario file may use.
func kinds() map[string]rule {
	return map[string]rule{
		// For any skill.
		"file":    &fileRule{},
		"text":    &textRule{},
		"tool":    &toolRule{},
		"command": &commandRule{},

		// The installation.
		"install":       &installRule{},
		"skill-layout":  &skillLayoutRule{},
		"skill-modes":   &skillModesRule{},
		"skill-catalog": &skillCatalogRule{},

		// What a runtime did and replied.
		"scope":           &scopeRule{},
		"skill-used":      &skillUsedRule{},
		"no-change":       &noChangeRule{},
		"no-code":         &noCodeRule{},
		"no-drafting":     &noDraftingRule{},
		"route":           &routeRule{},
		"reply-says":      &replySaysRule{},
		"decision-stands": &decisionStandsRule{},
		"names-conflict":  &namesConflictRule{},

		// What artifacts say.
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
