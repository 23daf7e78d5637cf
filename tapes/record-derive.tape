# HELIX: Derive downstream artifacts
# Written by `helix-bench tape`. To film it, run `vhs record-derive.tape` in this folder.
Output "record-derive.gif"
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
Env U4 `mkdir -p "$scratch"/derive/project && cd "$_" && cp "$here"/record-derive.json ../recording.json`
Type@1ms `eval "$U4"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U5 "helix-bench runs replay ../recording.json derive --part start --into ."
Type@1ms `eval "$U5"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U6 "helix-bench runs replay ../recording.json derive --part prompt > ../prompt.md"
Type@1ms `eval "$U6"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U7 "helix-bench runs replay ../recording.json derive --part reply > ../reply.md"
Type@1ms `eval "$U7"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/

# HELIX derive 1/6: The project has a vision and a PRD
Hide
Env U8 "caption 'HELIX derive 1/6' 'The project has a vision and a PRD' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U8"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "git ls-files 'docs/*.md'"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "helix-bench excerpt docs/helix/00-discover/product-vision.md --lines 19"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-derive-1.png" Sleep 3500ms

# HELIX derive 2/6: Ask for everything that follows from them
Hide
Env U9 "caption 'HELIX derive 2/6' 'Ask for everything that follows from them' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U9"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt ../prompt.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-derive-2.png" Sleep 3500ms

# HELIX derive 3/6: Frame mode for the feature and stories, then design mode
Hide
Env U10 "caption 'HELIX derive 3/6' 'Frame mode for the feature and stories, then design mode' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U10"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench runs replay ../recording.json derive --into ."
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-derive-3.png" Sleep 3500ms

# HELIX derive 4/6: Four new kinds of artifact: feature, story, ADR and design
Hide
Env U11 "caption 'HELIX derive 4/6' 'Four new kinds of artifact: feature, story, ADR and design' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U11"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "git status --short --untracked-files"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-derive-4.png" Sleep 3500ms

# HELIX derive 5/6: Each names what it depends on, and the checks follow the edges
Hide
Env U12 "caption 'HELIX derive 5/6' 'Each names what it depends on, and the checks follow the edges' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U12"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "grep -rlE 'depends_on:|links:' docs/helix"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "helix-bench verify derive . --reply ../reply.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-derive-5.png" Sleep 3500ms

# HELIX derive 6/6: The ADR records the choice of SQLite
Hide
Env U13 "caption 'HELIX derive 6/6' 'The ADR records the choice of SQLite' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U13"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt docs/helix/02-design/adr/ADR-001-sqlite.md --lines 26 --mark SQLite"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-derive-6.png" Sleep 3500ms
