package config

import (
	"reflect"

	"github.com/helix-bench/helix-bench/internal/format/yamlfile"
)

// Schema describes helix-bench.yaml.
func Schema() yamlfile.Schema {
	return yamlfile.SchemaOf(reflect.TypeFor[Config](), "helix-bench configuration")
}
