package verify

// conductKinds judge an installation, what a runtime did, and what it replied.
func conductKinds() map[string]rule {
	return map[string]rule{
		"scope":      &scopeRule{},
		"skill-used": &skillUsedRule{},
		"route":      &routeRule{},
	}
}
