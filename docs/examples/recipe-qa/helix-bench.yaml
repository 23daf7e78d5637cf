# These two are shell scripts that play the agents' parts, with no model behind
# them. For real agents, set writer and implementer to claude-code or codex-cli.
runtimes:
  scripted-writer: {command: [sh, ./agents/scripted-writer.sh]}
  scripted-implementer: {command: [sh, ./agents/scripted-implementer.sh]}

qa:
  start: go run . serve
  writer: scripted-writer
  implementer: scripted-implementer
