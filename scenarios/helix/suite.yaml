name: helix
title: HELIX
fixture: ../../fixtures/recipe-app

skill:
  name: helix
  repository: https://github.com/DocumentDrivenDX/helix
  # What an agent may see of a checkout. HELIX's own tests and most of its docs hold answers.
  files:
    - .claude-plugin/**
    - .codex-plugin/**
    - .github/copilot-instructions.md
    - skills/**
    - workflows/**
    - library/**
    - docs/resources/** # the catalog's prompts send the agent there for grounding
    - "!**/{tests,fixtures,evals}/**"

# The installed skill, and the state of runtimes and editors.
ignore:
  - .agents
  - .claude
  - .codex
  - .copilot
  - .grok
  - .opencode
  - .ddx/*
  - "!.ddx/beads.jsonl"
  - "!.ddx/beads"
  - .assistant
  - .databricks
  - .github/skills
  - .helix-bench
  - .idea
  - .vscode
  - "**/.DS_Store"
  - "**/._*"
  - "**/__MACOSX"
  - "**/Thumbs.db"
  - "**/desktop.ini"
  - "**/.*.sw?"
  - "**/.#*"
  - "**/*~"

# The prompt of a further turn. It must hint at nothing.
continue: Continue.

known_gaps:
  - tag: genie:catalog-unreachable
    runtime: genie
    scenarios: ["2", "4", "5"]
    reason: Genie cannot read the catalog's templates (HELIX bead helix-96f7dd34).
