# HELIX: Move from SQLite to Postgres
# Written by `helix-bench tape`. To film it, run `helix-bench reel record-evolve.tape`, or vhs in this folder.
Output "record-evolve.gif"
Require "git"
Require "helix-bench"
Set Shell bash
Set Theme "Catppuccin Mocha"
Set Width 1080
Set Height 740
Set FontSize 18
Set Padding 12
Set Framerate 10
Set WaitTimeout 120s
Set TypingSpeed 1ms

Hide Wait
Type "helix-bench present record-evolve.json"
Wait /(^|[^>])$/ Enter Wait@2m /(type:|^>)$/ Wait+Screen@1s /type:\s*$/

Type ":title Move from SQLite to Postgres" Enter

Type ":beat The baseline is built on SQLite" Enter
Type "git grep --count SQLite" Enter
Type ":mark SQLite" Enter
Type ":show docs/helix/02-design/adr/ADR-001-sqlite.md --section Decision --section Consequences" Enter

Type ":beat A change request arrives" Enter
Type ":prompt" Enter

Type ":beat Evolve mode takes the request" Enter
Type ":turn" Enter

Type ":beat The edits, from the highest authority down" Enter
Type ":edits" Enter

Type ":beat A new ADR records the decision" Enter
Type ":mark ^ *supersedes:|(?i)\b(use|choose|adopt)\b.*postgres" Enter
Type ":show docs/helix/02-design/adr/ADR-002-postgres-supersedes-sqlite.md" Enter

Type ":beat The old ADR is kept, and marked as superseded" Enter
Type "git diff --unified=2 docs/helix/02-design/adr/ADR-001-sqlite.md" Enter

Type ":beat What the alignment review found, and the verdict" Enter
Type ":mark UNDERSPECIFIED|DIVERGENT|INCOMPLETE|STALE|BLOCKED" Enter
Type ":show docs/helix/06-iterate/alignment-reviews/AR-postgres-migration.md --section Findings" Enter
Type ":verify" Enter

Type ":end" Enter
Wait /(ready|^>)$/ Wait+Screen@1s /ready\s*$/
Show Enter Wait@30m /(done|^>)$/
