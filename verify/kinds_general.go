package verify

// generalKinds serve any skill, whatever it writes.
func generalKinds() map[string]rule {
	return map[string]rule{
		"file":    &fileRule{},
		"text":    &textRule{},
		"tool":    &toolRule{},
		"command": &commandRule{},
	}
}
