package cli

import "github.com/helix-bench/helix-bench/internal/agent/child"

// Cloud is a provider whose tools keep their own login.
type Cloud struct {
	// Variables name its credentials. They open far more than a model, so they are passed on only where it is in use.
	Variables []string
	// Folder, in the user's home, is where its tools renew a login.
	Folder string
}

// AWS is the cloud of Amazon Bedrock.
func AWS() Cloud { return Cloud{Variables: []string{"AWS_*"}, Folder: ".aws"} }

// Google is the cloud of Vertex AI.
func Google() Cloud {
	variables := []string{"GOOGLE_*", "GCLOUD_PROJECT", "CLOUDSDK_*", "CLOUD_ML_REGION", "VERTEX_*"}
	return Cloud{Variables: variables, Folder: ".config/gcloud"}
}

// Azure is the cloud of Microsoft Foundry.
func Azure() Cloud { return Cloud{Variables: []string{"AZURE_*"}, Folder: ".azure"} }

// AddTo lets a program use the cloud's login.
func (c Cloud) AddTo(needs *Needs) {
	needs.Env = append(needs.Env, child.Variables(c.Variables...)...)
	needs.Writable = append(needs.Writable, UserPath("", c.Folder))
}
