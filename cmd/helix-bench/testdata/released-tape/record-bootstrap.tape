# HELIX: Bootstrap a project with a vision
# Written by `helix-bench tape`. To film it, run `vhs record-bootstrap.tape` in this folder.
Output "record-bootstrap.gif"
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
Env U4 `mkdir -p "$scratch"/bootstrap/project && cd "$_" && cp "$here"/record-bootstrap.json ../recording.json`
Type@1ms `eval "$U4"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U5 "helix-bench runs replay ../recording.json bootstrap --part start --into ."
Type@1ms `eval "$U5"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U6 "helix-bench runs replay ../recording.json bootstrap --part prompt > ../prompt.md"
Type@1ms `eval "$U6"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Env U7 "helix-bench runs replay ../recording.json bootstrap --part reply > ../reply.md"
Type@1ms `eval "$U7"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/

# HELIX bootstrap 1/5: An empty project, with HELIX switched on
Hide
Env U8 "caption 'HELIX bootstrap 1/5' 'An empty project, with HELIX switched on' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U8"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "git ls-files"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "cat .helix.yml"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-bootstrap-1.png" Sleep 3500ms

# HELIX bootstrap 2/5: All there is to go on is a sentence of intent
Hide
Env U9 "caption 'HELIX bootstrap 2/5' 'All there is to go on is a sentence of intent' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U9"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt ../prompt.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-bootstrap-2.png" Sleep 3500ms

# HELIX bootstrap 3/5: Input mode captures the intent, and frame mode drafts from it
Hide
Env U10 "caption 'HELIX bootstrap 3/5' 'Input mode captures the intent, and frame mode drafts from it' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U10"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench runs replay ../recording.json bootstrap --into ."
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-bootstrap-3.png" Sleep 3500ms

# HELIX bootstrap 4/5: Git shows what is new, and the checks decide
Hide
Env U11 "caption 'HELIX bootstrap 4/5' 'Git shows what is new, and the checks decide' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U11"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "git status --short --untracked-files"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 1200ms
Type "helix-bench verify bootstrap . --reply ../reply.md"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-bootstrap-4.png" Sleep 3500ms

# HELIX bootstrap 5/5: The top of the PRD, with its headings highlighted
Hide
Env U12 "caption 'HELIX bootstrap 5/5' 'The top of the PRD, with its headings highlighted' 'Replay of the reference answer, a control that was prepared in advance. No agent ran.'"
Type@1ms `eval "$U12"`
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Show
Sleep 700ms
Type "helix-bench excerpt docs/helix/01-frame/prd.md --lines 40"
Wait /(^|[^❯✗])$/ Enter Wait Wait+Screen@2s /(❯)\s*$/
Sleep 400ms Screenshot "stills/record-bootstrap-5.png" Sleep 3500ms
