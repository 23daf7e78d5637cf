package verify

// documentKinds judge what artifacts say.
func documentKinds() map[string]rule {
	return map[string]rule{}
}
