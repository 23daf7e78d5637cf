package verify

// conductKinds judge an installation, what a runtime did, and what it replied.
func conductKinds() map[string]rule {
	return map[string]rule{
		"install":       &installRule{},
		"skill-layout":  &skillLayoutRule{},
		"skill-modes":   &skillModesRule{},
		"skill-catalog": &skillCatalogRule{},

		"scope":       &scopeRule{},
		"skill-used":  &skillUsedRule{},
		"no-change":   &noChangeRule{},
		"no-code":     &noCodeRule{},
		"no-drafting": &noDraftingRule{},

		"route":      &routeRule{},
		"reply-says": &replySaysRule{},

		"decision-stands": &decisionStandsRule{},
		"names-conflict":  &namesConflictRule{},
	}
}
