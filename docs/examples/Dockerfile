# An image for one agent CLI. docs/containers.md says how to build and use it.

# BASE must have Node 22 or later, npm and bash.
ARG BASE=docker.io/library/node:22-bookworm-slim
FROM ${BASE}

# PACKAGES are what the agent and the checks' commands use. A base without apt must bring its own.
ARG PACKAGES="ca-certificates git ripgrep"
RUN if [ -n "${PACKAGES}" ] && command -v apt-get; then \
      apt-get update && apt-get install -y --no-install-recommends ${PACKAGES} && rm -rf /var/lib/apt/lists/*; \
    fi

# CLI is anything that `npm install` takes, such as @openai/codex@0.169.0. No turn sees the home that it is installed from.
ARG CLI=@anthropic-ai/claude-code
RUN npm install --global --no-audit --no-fund --cache /tmp/npm ${CLI} && rm -rf /tmp/npm
