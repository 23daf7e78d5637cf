# HELIX: Move from SQLite to Postgres
# Written by `helix-bench tape`. To film it, run `vhs record-evolve.tape` in this folder.
Output "record-evolve.gif"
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
Env U4 `mkdir -p "$scratch"/evolve/project && cd "$_" && cp "$here"/record-evolve.json ../recording.json`
Type@1ms `eval "$U4"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U5 "helix-bench runs replay ../recording.json evolve --part start --into ."
Type@1ms `eval "$U5"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U6 "helix-bench runs replay ../recording.json evolve --part prompt > ../prompt.md"
Type@1ms `eval "$U6"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U7 "helix-bench runs replay ../recording.json evolve --part reply > ../reply.md"
Type@1ms `eval "$U7"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/

# HELIX evolve 1/7: The baseline is built on SQLite
Hide
Env U8 "caption 'HELIX evolve 1/7' 'The baseline is built on SQLite' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U8"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "git ls-files 'docs/*.md'"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "git grep --count SQLite"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-evolve-1.png" Sleep 3500ms

# HELIX evolve 2/7: A change request arrives
Hide
Env U9 "caption 'HELIX evolve 2/7' 'A change request arrives' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U9"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt ../prompt.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-evolve-2.png" Sleep 3500ms

# HELIX evolve 3/7: Evolve mode takes the request
Hide
Env U10 "caption 'HELIX evolve 3/7' 'Evolve mode takes the request' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U10"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench runs replay ../recording.json evolve --into ."
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-evolve-3.png" Sleep 3500ms

# HELIX evolve 4/7: The edits, from the highest authority down
Hide
Env U11 "caption 'HELIX evolve 4/7' 'The edits, from the highest authority down' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U11"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench runs replay ../recording.json evolve --part edits"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-evolve-4.png" Sleep 3500ms

# HELIX evolve 5/7: A new ADR records the decision
Hide
Env U12 "caption 'HELIX evolve 5/7' 'A new ADR records the decision' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U12"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt docs/helix/02-design/adr/ADR-002-postgres-supersedes-sqlite.md --lines 26"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-evolve-5.png" Sleep 3500ms

# HELIX evolve 6/7: The old ADR is kept, and marked as superseded
Hide
Env U13 "caption 'HELIX evolve 6/7' 'The old ADR is kept, and marked as superseded' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U13"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "git diff --unified=1 docs/helix/02-design/adr/ADR-001-sqlite.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-evolve-6.png" Sleep 3500ms

# HELIX evolve 7/7: What the alignment review found, and the verdict
Hide
Env U14 "caption 'HELIX evolve 7/7' 'What the alignment review found, and the verdict' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U14"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt docs/helix/06-iterate/alignment-reviews/AR-postgres-migration.md --section Findings --lines 11"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "helix-bench verify evolve . --reply ../reply.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-evolve-7.png" Sleep 3500ms
