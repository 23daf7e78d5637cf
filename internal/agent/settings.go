package agent

// Settings are one runtime's configuration. docs/runtimes.md describes each key.
type Settings struct {
	Use       string   `yaml:"use"`
	Command   []string `yaml:"command"`
	Program   string   `yaml:"program"`
	Args      []string `yaml:"args"`
	Model     string   `yaml:"model"`
	Env       []string `yaml:"env"`
	Script    string   `yaml:"script"`
	Confine   *bool    `yaml:"confine"`
	Container string   `yaml:"container"`
	Engine    string   `yaml:"engine"`
	Paid      *bool    `yaml:"paid"`
	Jobs      int      `yaml:"jobs"`
	Price     *Price   `yaml:"price"`
}

// Price is in US dollars for a million tokens.
type Price struct {
	Input      float64 `yaml:"input"`
	CacheRead  float64 `yaml:"cache_read"`
	CacheWrite float64 `yaml:"cache_write"`
	Output     float64 `yaml:"output"`
}
