# yaml-language-server: $schema=.schemas/suite.json
# Every other YAML file in this folder is one scenario.
name: changelog
title: Changelog

# Start trees and prepared answers are layers: folders of the fixture.
fixture: fixture

# The skill under test. --skill takes a folder with its SKILL.md.
skill:
  name: changelog

# What is in a workspace, but no part of the work.
ignore: [.agents, .claude, .codex, .copilot, .idea, .vscode, "**/.DS_Store"]
