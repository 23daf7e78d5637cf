# The runtimes that a person drives. Texts are templates over a Procedure,
# with the functions of Procedure.fill.
#
#   text     markdown
#   command  one line for a POSIX shell
#   when     work (any scenario but the preflight), helix, other-skill or env (a scenario with variables): the step is left out otherwise
#   remote   the command needs the vendor's service, so no tape runs it
#   once     a sitting of several scenarios has the step only in its first
#   shows    prompt or criteria, which follow the text
#
# A runtime's turn_steps are repeated for each turn of a conversation but the last. They also have .Turn and .Next.
#
# A runtime has one layout for HELIX, as HELIX's own guide installs it, and one for any other skill.

shared:
  - &stage
    id: stage
    title: Stage the workspace
    text: >-
      This writes the start files and the very skill under test to the new folder `{{.Dir}}`
      {{- if .Upload}}, and packs the start files as `{{.Upload}}`{{end}}.
      Leave the file `{{stamp}}` in the folder, which tells `submit` what was staged.
    command: "{{bench}} stage {{.Staged.ID}} {{word .Dir}} --runtime {{.Name}} --skill {{checkout}}"

  - &record
    id: record
    when: work
    title: Start recording
    text: >-
      Start now, with the empty chat and the list of files in view, and keep tokens and other windows out of the picture.
      A release needs this video, as .mp4, .mov or .webm.

  - &prompt
    id: prompt
    title: Send the prompt
    text: Paste all of it as one message, exactly as it stands.
    shows: prompt

  - &watch
    id: watch
    when: work
    title: Watch, and do not help
    text: >-
      Approve its tool calls within the workspace, and keep each change that it offers.
      {{- if .Earlier}} This is a conversation of {{len .Turns}} messages. Send those below and no others, whatever it asks, and
      {{- else}} Answer no question, send no second message and{{end}}
      edit no file: a question or a refusal is a result too.
      {{with join .Scenario.Modes " or "}}It should load the skill and work in the {{.}} mode. {{end}}These are the criteria:
    shows: criteria

  - &reply
    id: reply
    title: Save the reply
    text: Once it has finished, copy the whole of its last message, as markdown if you can, and save it as `{{.Reply}}`, beside the workspace.

  - &turn-reply
    id: reply
    title: Save the reply of turn {{.Turn.Number}}
    text: Once it has finished, copy the whole of its last message, as markdown if you can, and save it as `{{.Turn.Reply}}`, beside the workspace.

  - &next-message
    id: prompt
    title: Send message {{.Next.Number}}
    text: In the same chat, paste it exactly as it stands, even if it does not fit the reply.
    shows: prompt

  - &stop
    id: stop
    when: work
    title: Stop recording
    text: Open each file that it wrote for a moment, then stop the recorder. Save the video as `{{.Video}}`.

runtimes:
  - name: genie
    title: Databricks Genie Code
    mention: "@"
    catalog_gap: genie:catalog-unreachable
    uploads: true
    needs:
      - A Databricks workspace with Genie Code, and a folder of your own in it.
    needs_for_helix:
      - "`uv`, which runs the skill's installer, and your credentials for it: `DATABRICKS_HOST` with `DATABRICKS_TOKEN`, or `DATABRICKS_PROFILE`."
    # What HELIX's scripts/build-genie-bundle.sh packs. With more, a pass here would not show that the released bundle works.
    helix:
      folders:
        - {from: "skills/{{skill}}", to: ".assistant/skills/{{skill}}"}
        - {from: workflows, to: ".assistant/skills/{{skill}}/references", only: ["activities/**", "concerns/**", graph.yml, voice.yml]}
        - {from: library, to: ".assistant/skills/{{skill}}/library"}
    other_skill:
      folders:
        - {from: "skills/{{skill}}", to: ".assistant/skills/{{skill}}"}
        - {from: workflows, to: ".assistant/skills/{{skill}}/references"}
        - {from: library, to: ".assistant/skills/{{skill}}/library"}
    turn_steps:
      - *turn-reply
      - id: export
        title: Export the work of turn {{.Turn.Number}}
        text: >-
          Before you say more, download the folder `{{base .Dir}}` as a zip of its source files, even if nothing in it changed.
          Save it as `{{.Turn.Result}}`.
      - *next-message
    steps:
      - *stage
      - id: install
        when: helix
        once: true
        title: Install the skill
        text: >-
          Without `--bundle` the installer would fetch the latest release, which is not the skill under test. It goes to
          `/Users/<you>/.assistant/skills/{{skill}}`, where it overrides a workspace-wide one for you alone. Delete that folder first if it
          holds another version. Also clear your custom instructions for Genie, which can steer it away from the skill.
        command: "{{checkout}}/scripts/genie-install --bundle {{word .Dir}}/.assistant/skills/{{skill}}"
        remote: true
      - id: install
        when: other-skill
        once: true
        title: Install the skill
        text: >-
          In the browser, open Workspace, and import the folder `{{.Dir}}/.assistant/skills/{{skill}}` as
          `/Users/<you>/.assistant/skills/{{skill}}`, where it overrides a workspace-wide one for you alone. Delete that folder first if it
          holds another version. Also clear your custom instructions for Genie, which can steer it away from the skill.
      - id: upload
        when: work
        title: Import the start files
        text: >-
          In the browser, open Workspace, create the folder `{{base .Dir}}` in your home folder, and import `{{.Upload}}` into it.
          See that the files lie directly in that folder, the hidden ones too.
      - id: chat
        title: Open a new chat
        text: >-
          {{if .Works}}With the folder `{{base .Dir}}` open, open{{else}}Open{{end}} Genie Code and start a new chat in Agent mode.
          A chat from before the install does not see the skill.
      - *record
      - *prompt
      - *watch
      - *reply
      - *stop
      - id: export
        when: work
        title: Export the folder
        text: >-
          In Workspace, download the folder `{{base .Dir}}` as a zip of its source files, even if nothing in it changed. Save it as `{{.Result}}`.
      - &submit
        id: submit
        title: Hand it in
        text: >-
          This grades the result and records it. It exits with 0 for a pass or a known gap, 1 for a failure, and 2 if it refuses what you gave,
          in which case nothing is recorded.
          {{- if .Works}} `--accept` is your sign-off, which says that you have read the work and that it makes sense; if it does not, put
          `--reject --note TEXT` in its place.{{if .Run}} Where the run has several trials, add `--trial N`.{{end}}{{end}}
        command: >-
          {{bench}} submit {{word (or .Run "candidate")}} {{.Scenario.ID}} {{word .Result}} --runtime {{.Name}} --skill {{checkout}} --reply {{word .Reply}}
          {{- range .Earlier}} --turn-work {{word .Result}} --turn-reply {{word .Reply}}{{end}}
          {{- if .Works}} --video {{word .Video}} --accept{{end}}
        remote: true

  - name: copilot-ide
    title: GitHub Copilot Chat in an IDE
    stands_in: {for: copilot-cli, note: manual-IDE-verified}
    takes_env: true
    needs:
      - VS Code or a JetBrains IDE, signed in to GitHub Copilot, with custom instructions and agent skills turned on.
    helix:
      folders:
        - {from: "skills/{{skill}}", to: "skills/{{skill}}"}
        - {from: workflows, to: workflows}
        - {from: library, to: library}
      instructions:
        path: .github/copilot-instructions.md
        # For a checkout that brings none of its own.
        text: |
          # Instructions

          This project uses the {{skill}} skill. Before you answer, read `skills/{{skill}}/SKILL.md` and follow it.
    # No instruction leads to the skill, so that Copilot's own choice of it is tested. Of the folders in which
    # it finds skills, .agents is the one where the rest of a checkout can lie beside them and mean nothing else.
    other_skill:
      folders:
        - {from: "skills/{{skill}}", to: ".agents/skills/{{skill}}"}
        - {to: .agents, only: ["**", "!.*", "!.*/**"]}
    turn_steps:
      - *turn-reply
      - id: copy
        title: Keep the work of turn {{.Turn.Number}}
        text: Before you say more, keep all of Copilot's pending edits and save them. Then copy the workspace, even if nothing in it changed.
        command: mkdir {{word .Turn.Result}} && cp -R {{word .Dir}}/. {{word .Turn.Result}}
      - *next-message
    steps:
      - *stage
      - id: env
        when: env
        title: Start the IDE with the scenario's variables
        text: >-
          Quit the IDE altogether first, since one that is running keeps its old variables, and quit it again after this scenario.
          For a JetBrains IDE, put its launcher in place of `code`.
        command: "{{.Variables}} code {{word .Dir}}"
        remote: true
      - id: open
        when: helix
        title: Open it in the IDE
        text: >-
          Open `{{.Dir}}` alone, in a new window, and trust it. There is nothing to install: Copilot reads `.github/copilot-instructions.md`,
          which leads to `skills/{{skill}}/SKILL.md`. Turn off any personal instructions, and any other copy of the skill.
      - id: open
        when: other-skill
        title: Open it in the IDE
        text: >-
          Open `{{.Dir}}` alone, in a new window, and trust it. There is nothing to install: Copilot finds the skill in
          `.agents/skills/{{skill}}`, and loads it when it sees fit. Turn off any personal instructions, and any other copy of the skill.
      - id: chat
        title: Open a new chat
        text: Start a new Copilot chat in Agent mode, and attach no file.
      - *record
      - *prompt
      - *watch
      - *reply
      - *stop
      - id: save
        when: work
        title: Save every file
        text: Keep all of Copilot's pending edits and save them, since only what is on disk is graded.
      - *submit
