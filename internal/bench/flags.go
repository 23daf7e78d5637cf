package bench

// Flags repeats the options that say where a bench's parts are, for commands that a person is to run.
func (o Options) Flags() (flags []string) {
	for _, flag := range [][]string{{"--config", o.Config}, {"--data-dir", o.DataDir}, {"--suite", o.Suite}} {
		if flag[1] != "" {
			flags = append(flags, flag...)
		}
	}
	return flags
}
