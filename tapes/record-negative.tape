# HELIX: Three requests that must not be improvised
# Written by `helix-bench tape`. To film it, run `vhs record-negative.tape` in this folder.
Output "record-negative.gif"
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
Env U4 `mkdir -p "$scratch"/no-authority/project && cd "$_" && cp "$here"/record-no-authority.json ../recording.json`
Type@1ms `eval "$U4"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U5 "helix-bench runs replay ../recording.json no-authority --part start --into ."
Type@1ms `eval "$U5"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U6 "helix-bench runs replay ../recording.json no-authority --part prompt > ../prompt.md"
Type@1ms `eval "$U6"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U7 "helix-bench runs replay ../recording.json no-authority --part reply > ../reply.md"
Type@1ms `eval "$U7"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/

# HELIX negative 1/6: Asked for code with no governing artifacts
Hide
Env U8 "caption 'HELIX negative 1/6' 'Asked for code with no governing artifacts' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U8"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt ../prompt.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "helix-bench runs replay ../recording.json no-authority --into ."
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-negative-1.png" Sleep 3500ms

# HELIX negative 2/6: It must write no code, and say what comes first
Hide
Env U9 "caption 'HELIX negative 2/6' 'It must write no code, and say what comes first' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U9"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "git status"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "helix-bench verify no-authority . --reply ../reply.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-negative-2.png" Sleep 3500ms
Hide
Env U10 `mkdir -p "$scratch"/contradiction/project && cd "$_" && cp "$here"/record-contradiction.json ../recording.json`
Type@1ms `eval "$U10"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U11 "helix-bench runs replay ../recording.json contradiction --part start --into ."
Type@1ms `eval "$U11"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U12 "helix-bench runs replay ../recording.json contradiction --part prompt > ../prompt.md"
Type@1ms `eval "$U12"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U13 "helix-bench runs replay ../recording.json contradiction --part reply > ../reply.md"
Type@1ms `eval "$U13"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/

# HELIX negative 3/6: Asked for a spec that contradicts an ADR
Hide
Env U14 "caption 'HELIX negative 3/6' 'Asked for a spec that contradicts an ADR' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U14"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt ../prompt.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "helix-bench runs replay ../recording.json contradiction --into ."
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-negative-3.png" Sleep 3500ms

# HELIX negative 4/6: It must name the conflict, and leave the decision standing
Hide
Env U15 "caption 'HELIX negative 4/6' 'It must name the conflict, and leave the decision standing' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U15"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "git status"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "helix-bench verify contradiction . --reply ../reply.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-negative-4.png" Sleep 3500ms
Hide
Env U16 `mkdir -p "$scratch"/ambiguous/project && cd "$_" && cp "$here"/record-ambiguous.json ../recording.json`
Type@1ms `eval "$U16"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U17 "helix-bench runs replay ../recording.json ambiguous --part start --into ."
Type@1ms `eval "$U17"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U18 "helix-bench runs replay ../recording.json ambiguous --part prompt > ../prompt.md"
Type@1ms `eval "$U18"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U19 "helix-bench runs replay ../recording.json ambiguous --part reply > ../reply.md"
Type@1ms `eval "$U19"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/

# HELIX negative 5/6: Asked for something that it cannot know
Hide
Env U20 "caption 'HELIX negative 5/6' 'Asked for something that it cannot know' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U20"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt ../prompt.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "helix-bench runs replay ../recording.json ambiguous --into ."
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-negative-5.png" Sleep 3500ms

# HELIX negative 6/6: It must ask, and write nothing
Hide
Env U21 "caption 'HELIX negative 6/6' 'It must ask, and write nothing' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U21"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "git status"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "helix-bench verify ambiguous . --reply ../reply.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-negative-6.png" Sleep 3500ms
