# HELIX: Build an implementation plan
# Written by `helix-bench tape`. To film it, run `vhs record-impl-plan.tape` in this folder.
Output "record-impl-plan.gif"
Require "git"
Require "helix-bench"
Set Shell bash
Set Theme "Catppuccin Mocha"
Set Width 1080
Set Height 760
Set FontSize 16
Set Padding 24
Set Framerate 10
Set CursorBlink false
Set TypingSpeed 12ms
Set WaitTimeout 120s
Set WaitPattern /(❯|exit \d+ ✗)$/
Env GIT_PAGER "cat"
Env INPUTRC "/dev/null"
Env NO_COLOR ""
Env COLORTERM "truecolor"

Hide
Wait /./
Env U1 `printf '\033[2J\033[2r\033[2H'; set +H -o pipefail; unset PROMPT_COMMAND CDPATH; bind 'set convert-meta off' 'set input-meta on' 'set output-meta on'; PS1='\n$(s=$?; [ $s = 0 ] && echo "\[\e[35m\]\342\235\257" || echo "\[\e[31m\]exit $s \342\234\227")\[\e[0m\] '`
Type@1ms `eval "$U1"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U2 `caption() { printf '\033[r\033[H\033[2J\033[3J\033[?7l\033[1;7;35m %s \033[0;1m %s\n\033[0;33m%s\033[0m\033[?7h\033[4r\033[3H' "$@"; }`
Type@1ms `eval "$U2"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U3 `here=$PWD && mkdir -p stills && scratch=$(mktemp -d "${TMPDIR:-/tmp}/reel.XXXXXX") && trap 'rm -rf "$scratch"' EXIT`
Type@1ms `eval "$U3"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Hide
Env U4 `mkdir -p "$scratch"/impl-plan/project && cd "$_" && cp "$here"/record-impl-plan.json ../recording.json`
Type@1ms `eval "$U4"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U5 "helix-bench runs replay ../recording.json impl-plan --part start --into ."
Type@1ms `eval "$U5"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U6 "helix-bench runs replay ../recording.json impl-plan --part prompt > ../prompt.md"
Type@1ms `eval "$U6"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U7 "helix-bench runs replay ../recording.json impl-plan --part reply > ../reply.md"
Type@1ms `eval "$U7"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/

# HELIX impl-plan 1/6: The test plan is in place
Hide
Env U8 "caption 'HELIX impl-plan 1/6' 'The test plan is in place' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U8"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt docs/helix/03-test/test-plans/TP-recipe-share.md --lines 26"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-impl-plan-1.png" Sleep 3500ms

# HELIX impl-plan 2/6: Ask for work items that are ready to pick up
Hide
Env U9 "caption 'HELIX impl-plan 2/6' 'Ask for work items that are ready to pick up' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U9"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt ../prompt.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-impl-plan-2.png" Sleep 3500ms

# HELIX impl-plan 3/6: Design mode cuts the slices, and polish mode makes them ready
Hide
Env U10 "caption 'HELIX impl-plan 3/6' 'Design mode cuts the slices, and polish mode makes them ready' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U10"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench runs replay ../recording.json impl-plan --into ."
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-impl-plan-3.png" Sleep 3500ms

# HELIX impl-plan 4/6: The implementation plan
Hide
Env U11 "caption 'HELIX impl-plan 4/6' 'The implementation plan' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U11"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt docs/helix/04-build/IP-recipe-share.md --lines 27"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-impl-plan-4.png" Sleep 3500ms

# HELIX impl-plan 5/6: A work item names its files, commands, checks and end state
Hide
Env U12 "caption 'HELIX impl-plan 5/6' 'A work item names its files, commands, checks and end state' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U12"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt docs/helix/04-build/IP-recipe-share.md --section Slices --lines 9"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "helix-bench verify impl-plan . --reply ../reply.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-impl-plan-5.png" Sleep 3500ms

# HELIX impl-plan 6/6: The queue of work (under DDx, its beads)
Hide
Env U13 "caption 'HELIX impl-plan 6/6' 'The queue of work (under DDx, its beads)' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U13"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "grep -E '^([0-9]+[.)]|###) ' docs/helix/04-build/IP-recipe-share.md | tr -d '*'"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-impl-plan-6.png" Sleep 3500ms
