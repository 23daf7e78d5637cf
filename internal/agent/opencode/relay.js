// An OpenCode plugin that prints what `opencode run --format json` leaves out:
// the model's name, each retry, and the tool calls and usage of subagents.
export const Relay = async () => {
  const print = (line) => process.stdout.write(JSON.stringify(line) + "\n")
  let main
  return {
    "chat.params": async ({ sessionID, model }) => {
      main ??= sessionID
      if (sessionID === main) print({ type: "request", sessionID, model: `${model.providerID}/${model.id}` })
    },
    event: async ({ event }) => {
      const { status, part } = event.properties ?? {}
      if (status?.type === "retry") print({ type: "retry", retry: { ...status, waitMS: status.next - Date.now() } })
      if (!main || !part || part.sessionID === main) return
      const ended = ["completed", "error"].includes(part.state?.status)
      if (part.type === "tool" && ended) print({ type: "tool_use", subagent: true, part })
      if (part.type === "step-finish") print({ type: "step_finish", subagent: true, part })
    },
  }
}
