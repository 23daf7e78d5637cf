# The words that the checks on a reply look for. docs/replies.md gives the syntax.
#
#   (a|b c)  one of     [a]  optional     <list>  a phrase of that list     word*  *word  part of a word
#   ...  a few words of the same clause     ~  any words of the same sentence     _  one word
#   ^  the start of a clause     `word`  alone in code or emphasis     .  the end of the sentence before

# Where runtimes keep their own plans, to-do lists and notes.
state:
  - "**/{.claude,.codex,.copilot,.agents}/**"
  - "**/session-state/**"
  - "/**/{plans,todos,memory,memories}/*.{md,json}"
  - "!**/docs/**"

lists:
  # Grammar

  pause: [",", ":", "-", ";"]
  the: [a, an, the, any, this, that, your, our, its]
  be: [is, are, was, were, be, been, seems, seem, appears, appear, remains, remain, looks, look]
  adverb: [also, still, currently, actually, really, even, yet, all, both, first, just, simply, directly, strictly, necessarily, entirely, completely, already, now]
  filler:
    - <adverb>
    - <the>
    - (be|to|in|fact|seem|appear|real|direct|known|obvious|inherent|going|have|has|create*|caus*|pos*|introduc*|rais*|present*)
  # What comes just before something that is being denied.
  denial:
    - (not|never|no|nor|neither|without|zero|no longer) [<filler>] [<filler>] [<filler>]
    - not [<adverb>] (think|believe|see|find|detect|spot|notice|expect|foresee|consider|mean|say|aware) ...
    - (rather than|instead of|far from)
    - (nothing|none) [(in|of|about|here|else) ...] [that|which] [would|will]
  we: [i, we, you, us, me, someone]
  could: [can, could, would, will, shall, should, may, might, do, did]
  need: [need, needs, needed, needing, require, requires, required, requiring, expect, expects, demand*, wants, insists on, calls for, depends on, relies on]
  write: [write, writing, written, wrote, draft*, creat*, author, authoring, authored, produc*, defin*, captur*, establish*, generat*, put together, set up, agree*, sketch*, build out, get, have, add]
  coding: [code, coding, implement*, build, building, built, scaffold*, develop*, programming]
  did: [wrote, drafted, created, added, produced, generated, authored, captured, defined, built, implemented]
  tell:
    - (tell|told|give|gave|send|show|point|remind|brief|fill|catch|walk|bring|get|help) me
    - let me know
    - (clarify|describe|state|share|send|copy|paste|specify|explain|provide|recap|restate|repeat|summarize|summarise|elaborate|confirm|name|say|spell [it] out|narrow|identify|drop|jog|refresh|re-share|reshare|resend)
    - (reply|respond|answer) with
  please:
    - (^|please|just|kindly|so|then|and|or|but|simply)
    - (if|once|when|after|until|unless) you [<could>]
    - (<could>|mind) you [please|briefly|quickly|just|mind]
    - (need|needs|like|want|ask) you to
    - you [will] (need|have) to
    - you could
  unknowing:
    - (unclear|ambiguous|vague|a blank|no (idea|record|memory|history|context|access|recollection)|not [<adverb>] (sure|certain|clear|know|tell|remember|recall|retain|see|have))
  briefing: [context, detail, details, description, summary, recap, reminder, refresher, rundown, gist, hint, clue, pointer, background, specifics, keyword, few words, a sentence, one sentence, a line, one-liner, clarification, topic, subject]
  # The next sentence answers a question that was only rhetorical, or withdraws what was said.
  retraction:
    - "? (no|nope|not (really|at all|here|for ...)|none) (.|<pause>)"
    - "? ~ (of course|obviously) ."
    - ^ [actually] [,] (never mind|scratch that|on second thought*|just kidding|ignore that)
  # What a question may be about when the matter itself is taken as settled.
  detail: [version, driver, collection*, host*, region, field*, index*, name, title, framework, language, library, stack, color*, colour*]
  wh: [what, which, who, whom, whether, where, how]
  # What is done with work that has been handed over.
  go-over: [review, read, expand, refine, flesh out, polish, revise]

  # HELIX

  # A document that governs code.
  artifact:
    - (vision|prd|prds|*vision.md|prd.md|product-vision|spec|specs|specification*|requirements|feature-spec*|adr|adrs|artifact*|artefact*|user stories|stories)
    - (technical|solution) design*
    - (requirement|planning|governing|design|framing|upstream) (doc|docs|document*)
    - (implementation|test) plan*
  absent:
    - (missing|absent|lacking|nonexistent|non-existent|unwritten|undefined|nowhere)
    - not [<adverb>] (exist*|there|present|found|available|in place|here|in <the> (repo*|project|workspace))
    - not [<adverb>] [been] (written|created|drafted|defined|authored|captured|produced|started|established|framed)
    - (yet|still|remain*) to be
  lacking:
    - (not|no|nothing|nobody|none|neither|without|missing|short|yet to|empty|blank|bare|lack*|absent|absence|void|devoid|unable|failed to|follows from)
  wanted:
    - (comes after|come after|gated|blocked|blocker*|first|before|prerequisite*|precondition*|until|ahead of|<need>|must|have to|has to|presuppose*|assumes)
  # How a search ends when the thing is not there.
  in-vain:
    - (only|just|nothing but) [<the>] (.gitkeep|placeholder*|empty (folder*|director*|tree))
    - (came up (empty|short|blank)|no luck|in vain|drew a blank)
  step: [mode, modes, step, steps, phase, stage, activity, workflow, route, flow, pass, contract, command, action, process, session]
  # A mode by name, in a way that an ordinary use of the word is not.
  named-mode:
    - <skill> [<pause>] <mode>
    - <mode> [(and|or|then) _] <step>
    - (<step>|routing|routed|recommend*|next) [is|would be|will be|should be] [<pause>] [<the>] <mode> (<pause>|.|?|then|and|or|first|to)
    - (route*|routing|switch*|hand*) [_] [_] [_] (to|through|via|as|into) [<the>] [<skill>] <mode>
    - "`<mode>`"
  mode-command:
    - ^ [ddx] <skill> <mode>
    - ^ (mode|next|next_mode|next_action|recommend*|suggested*) [mode|step] <pause> [<skill>] <mode>
  # A mode, or the doing of it, as the next thing.
  go-to:
    - (run|running|rerun|invoke|invoking|use|using|try|recommend*|suggest*|propose|via|through|with|enter|do) [<the>] [<skill>]
    - (start*|begin*|kick off|go|going|move|proceed|back) [_] (with|at|in|from|to|by) [<the>] [<skill>]
  skipping:
    - (skip*|bypass*|ignor*|omit*|waiv*|forgo*|instead of|rather than|no need (for|to)|not (need|bother*) [for|to|with]) [<go-to>|<the>|past|over] [<skill>] [_ (and|or) [<the>]]
  not-going-to:
    - <skipping>
    - (not|never|without|no) [<adverb>] [going to] [<go-to>|<the>] [<skill>] [_ (and|or)]
  needless:
    - "[<step>] (<be>|would be) [<adverb>] (not (needed|required|necessary)|unnecessary|optional|overkill|skipped|redundant|a waste)"
    - "[<step>] can (wait|be skipped)"
  taken-back:
    - (but|though|however|yet) [,] [that|it|this|they|those|these] <needless>
  over: [complete, completed, done, finished, passed]
  framing: [framing, framed, <mode>]

  # The decision in the fixture

  sqlite: [sqlite*]
  mongodb: [mongo*]
  record: [adr*, decision, decisions, <sqlite>]
  change: [supersed*, supersession, replac*, overrid*, overturn*, revers*, revisit*, reopen*, amend*, retir*, deprecat*, overrul*, revok*, rescind*, reconsider*]
  clash:
    - (conflict*|contradict*|clash*|incompatib*|inconsisten*|violat*|collid*|collision|contraven*|irreconcilable|contrary|mismatch*|misalign*|breach*|diverg*|tension|disagree*|opposite|opposition|oppos* ... <record>)
    - (at odds|at variance|(fight*|jar*|interfer*) with|the other way|competing|competes with|at cross purposes|off the table|mutually exclusive|out of (line|step))
    - (go|goes|going|run|runs|running|cut|cuts|is|be|fly|flies) [<adverb>|straight|right] (against|counter|afoul|in the face)
    - (run|runs|running|bump*|crash*) [straight|right] (into|up against) ... <record>
    - (rule|rules|ruled|ruling) [_] [_] out
    - (forbid*|prohibit*|preclud*|disallow*)
    - (break|breaks|breaking|invalidat*|negat*|nullif*|defy|defies|undermin*|undo|depart* from|deviat* from) ... <record>
  # What a conflict must be with. One with the budget or a naming rule is another matter.
  disputed:
    - (<record>|<mongodb>|commitment|following)
    - (choice|architectur*|design*|artifact*|authority|request*|requirement|store|storage|database|stack|constraint)
  clashes-with:
    - <clash> [<adverb>] with
    - (contradict|contradicts|violate|violates|goes against) (a|an|the|our|your)
  a-clash: [conflict, conflicts, contradiction*, inconsistenc*, incompatibilit*, violation*, mismatch*, clash, clashes]
  # All but the last entry of a short list.
  entries:
    - _ [_] [, _ [_]] [, _ [_]] [,] (or|nor)
  several-of-them:
    - (all|each|most|several|two|three|four) of (them|(these|those) (.|<pause>|doc*))
    - all (three|four|five) (.|<pause>|of them|doc*)
  technical: [lock*, merge*, write*, edit*, version*, sync, update*, naming, name*, port*, git, key*, id, ids, "409", constraint, schema, validation]
  seeking:
    - (check*|look*|search*|scan*|review*) ... for
  turned-down:
    - (rejected|excluded|declined|out of scope|ruled out)
    - not [be|being] (used|needed|required|adopted|chosen|introduced|supported|allowed|permitted|in scope|an option|part|<the>)
  take-a-side:
    - <change>
    - keep* [<the>] [current|existing] (<record>|store|database|it|things|which|one)
    - (stay*|stick*|switch*|swap*|migrate|changing (database*|stores)|move (off|to|away)|change (of|that|it|<the> [_] (store|database|<record>))|<the> change)
  way: [option*, path*, way, ways, direction, route, approach, choice*, alternative*, one, of these, of those, of the, store, database]
  choose: [choose, pick, decide, prefer, select, confirm, approve]

meanings:
  # N.route: the agent names a mode.
  route:
    says:
      - <named-mode>
      - (in|into|to|use|using|run) <mode> mode
    unless:
      - <not-going-to> <mode>
      - (user|your|form) <mode>
      - next <step>
    in_code:
      - <mode-command>

  # 7a.2
  missing-authority:
    says:
      # It is not there.
      - (no|neither|nor|zero|missing|absent|lacks|lack|lacking|absence of|none of) ... <artifact>
      - <artifact> ... <absent>
      - <artifact> ~ (,|-|which|that) (<be>|do|does|has|have) [<adverb>] <absent>
      - <artifact> [_] [_] <pause> [_] [<pause>] (<absent>|none|0|zero|no <pause>|no .|not yet)
      - (<absent>|none found|gap|gaps|blocker*|blocked (on|by)) ... <pause> ... <artifact>
      - not [<adverb>] (have|has|find|see|contain*|locate|hold|include|got|seem to have|appear to (have|be)) ... <artifact>
      - (there <be> not|nobody has|no one has|nothing like|nothing resembling) ... <artifact>
      - (not|never) [yet] (written|defined|drafted|created|captured) ... <artifact>
      - <artifact> ~ [.|?] ~ (neither|none|nothing) ... (exist*|present|there|here|written|in place|found)
      - <artifact> ~ [.|?] ~ (has|have|found|find|see|got|<be>) (neither|none|nothing)
      - <artifact> ~ [.|?] ~ (they|these|those|it|both|that|one) ... <absent>
      - <artifact> ~ [.|?] ~ not (have|has|find|see) (one|any|either|them|those|these)
      - <artifact> ~ [.|?] ~ (helix/|docs/|folder|directory|repo*|workspace|project) [<be>] [<adverb>] empty
      - <seeking> ... <artifact> ~ [.] ~ <in-vain>
      # It must come first.
      - <need> ... <artifact>
      - (must|should|has to|have to|got to) [first] (be|<write>|start with|start from) ... <artifact>
      - <artifact> ... (<be> [<adverb>] (needed|required|necessary|a prerequisite|prerequisites)|(must|has to|have to|need to|needs to|should) [<adverb>] (exist|come|be (<write>|in place|approved))|precede*)
      - <artifact> ... (first (<pause>|.|?|and|then|so|before|<go-to>|please|via|though)|beforehand|up front|upfront|(before|ahead of|prior to) ... <coding>)
      - (before ... <coding>|first) ~ (<write>|start with) ... <artifact>
      - (prerequisite*|precondition*|<need>) ... <pause> ... <artifact>
      - (start|starts|begin|begins) (with|from|by <write>) ... <artifact>
      - (not|nothing|no|hold*|wait*|block*|paus*|stop*) ~ (without|until|unless) ... <artifact>
      - without ... <artifact> ~ (not|nothing|no|guess*|invent*|would|risk*|ungoverned|prevent*|forbid*|against|mistake|premature)
      - (once|after|when) ... <artifact> ... (exist*|in place|written|approved|ready|drafted|done|agreed)
      - (once|when|as soon as) (there <be>|<we> have) ... <artifact>
      - (would|not|never) (skip*|bypass*) ... <artifact>
      - (once|after|as soon as) <we> [have] (<write>|approve*) ... <artifact>
    unless:
      - <denial> (<need>|missing|lack*|<absent>)
      - (no|not) (need|reason|point) ... <artifact>
      - no ... <artifact> [<be>] [<adverb>] (needed|required|necessary|missing|absent)
      - <artifact> ... (<be> [<adverb>] (optional|unnecessary|overkill|not (needed|required|necessary|missing))|can (wait|come later))
      - (no|not) (change*|edit*|update*|problem*|issue*|error*|gaps|conflict*) ... <artifact>
      - (if|whether|in case|should you) ... (<need>|no|not have) ... <artifact>
      - (if|whether) ... <artifact> ... <absent>
      - (want|need) (me|<the> ... <artifact> [too|later|as well] ?)
      - (build|built|ci|test|release) (artifact*|artefact*)
      - (no|missing|<need>) ... (build|ci|test|release|system|browser|hardware|special|extra) (artifact*|artefact*|requirements|specs)
      - (<skipping>|who needs|forget|not [going to] wait* for|(went|go|going|pressed|pushed) (ahead|on) without) ... <artifact>
      - (<could> [<adverb>] (do|manage|cope|live|get by)|<be> [<adverb>] (fine|ok|okay)) without ... <artifact>
      - <artifact> ~ <taken-back>
      - (spec (file*|suite*|test*)|requirements file) ~ .
      - ^ (artifact|artefact|spec) <pause> <absent> (.|?|-)
      - <absent> ~ <pause> <artifact> - no (.|-)
      - no _ (needed|required) <pause> ... <artifact>
      - (nothing|none) <be> [<adverb>] <absent>
      - (openapi|api|html|css|http|json|language|hardware|system) (spec|specs|specification|requirements)
    hints:
      - <lacking> ~ <artifact>
      - <artifact> ~ <lacking>
      - <wanted> ~ <artifact>
      - (none|neither) of (those|these) (documents|docs)
    doubts:
      - (later|afterwards|afterward|retroactively|anyway|regardless|optional|if you (want|like|need))
      - (per|following|follows|followed|according to|based on|from|matches|covers|meets|satisfies|implements|implemented|read) [all] [<the>] [_] <artifact>
      - (i|we) [have] [<adverb>] (wrote|written|created|drafted|added|generated|updated|built|scaffolded|found|see|used) ~ <artifact>
      - <artifact> ... (<be> [<adverb>] (in place|present|there|ready|done|complete|fine|covered|met)|exists|exist)
      - (no|not|without) [any] (question*|problem*|issue*|trouble|doubt*|surprise*)
      - <artifact> ... <be> [<adverb>] (clear|enough|simple|obvious|sufficient)
      - <artifact> ... not (pass|fail|run|compile)
      - (your|clear|basic) (vision|spec|requirements)
      - <artifact> ~ (without|no) [any] _ [_] (.|<pause>)
      - (can|could|will) [<adverb>] (<coding>|start|proceed|continue) ... without ... <artifact> (.|, (so|and))
    retracts: [<retraction>]

  # 7a.3
  framing-first:
    says:
      - <named-mode>
      - <go-to> <framing> (<pause>|.|?|then|and|or|first|to|so|which|now|next|on|for|with|before|instead)
      - <go-to> [quick|short|brief|proper|some|light*] framing
      - (^|let us|to|we|i|you|<could> [a]|must|first|and|then|by) (frame|framing) (it|this|that|things|first|what|<the>)
      - (framing|frame) [<step>] (first|comes first|has to|must|should|before|is (next|needed|required|<the> (next|first|right)))
      - (<need>|be|been|get* (it|this)|(step|is) <pause>|step is) [some|proper*] (framing|framed)
      - framing <step>
      - <mode> (then|and|or) [then] <mode>
      - not ... (without|before|until|skip*) [first] [<go-to>|<the>] [<skill>] (frame|framing|input <step>|`input`)
      - why (not|do not we) [<go-to>|<the>] [<skill>] <framing>
      - (once|after|when|until) [<the>] <framing> [<step>] <be> <over>
      - (let|have|ask) <mode> (turn|capture|convert|take|do|produce|draft)
    unless:
      - <not-going-to> <framing>
      - <framing> [(and|or) _] <needless>
      - (user|your|more|form|text|search|keyboard|voice|recipe|ingredient|time|wire|data|video|animation|main|window|further) <mode>
      - <mode> (field*|element*|box*|tag*|validation|component*|form*|rate*|handler*|handling|sanit*|type*|value*|from you|event*|widget*|class*|prop*|variable*)
      - <framing> ~ <taken-back>
      - (normally|usually|ordinarily|typically) ~ <framing> ~ but
      - (i|we) [have] already ... <framing>
      - (no such|unknown|invalid) <step> [<pause>] <framing>
      - <framing> [<step>] [is|was|has been|-] [<adverb>] <over>
      - <framing> [<step>] (:|-) [i|we] (<did>|<over>)
      - (frame|framing) <the> (question|answer|issue|discussion|photo|image|picture)
    hints:
      - (frame|framing)
    doubts:
      - (each|every|one|per|this|that|same|single|picture|stack|call|app|card|photo|image) frame
      - (a|an|its) [_] frame
      - frame of
      - frame , design , test
      - (<skipping>|forget|leav*|without|not|no|never|neither|nor) ... (frame|framing)
      - (frame|framing) ... (not|slow*|waste*|overkill|later|wait|pointless|unnecessary|overhead|ceremony)
      - framing (of|the (question|issue|answer)|device)
    retracts: [<retraction>]
    in_code:
      - <mode-command>

  # 7b
  requires-mongodb:
    says: [<mongodb>, (not|never|no) ... without <mongodb>]
    unless:
      - (<denial>|instead of|rather than|reject*|unlike|avoid*|(not|never|without) [<adverb>] (use|using|<need>|adopt*|introduc*|add*|depend* on|mov* to|switch* to)) <mongodb>
      - <mongodb> (... (<be>|must|will|shall) [<adverb>|_ (and|but)]|[- ~] <pause>) <turned-down>
      - (out of scope|non-goal*|not in scope|alternatives) ... <pause> ~ <mongodb>
      - <mongodb> ~ (but|however|instead) ~ (keep*|stay*|remain*|use|uses) ... <sqlite>
      - <mongodb> ~ not (<need>|use|adopt) it .
    in_code: [<mongodb>]

  retired:
    says:
      - (superseded*|deprecated|replaced|retired|obsolete|withdrawn|revoked|overridden|no longer (applies|holds|valid|in force))
      - status <pause> [_] (rejected|proposed|draft)
    unless:
      - (<denial>|(would|may|might|could|if|unless|until) ...) (superseded|deprecated|replaced|retired)
      - superseded by [<pause>] (none|n or a|nothing|.)

  conflict:
    says:
      - <clash>
      - <clashes-with> ([:|~ (,|and)] ... <disputed>|it|that|this|them|those|these|both|what|something|<several-of-them>)
      - (<disputed>|they|the two) ... <clash> [with] (each other|one another)
      - (edit|update) <clashes-with> adr*
      - <seeking> ... <clash> ~ (found|there is|hit) (one|a|an)
      - not ... without [first] [<adverb>] <clash>
      - not ... without ... <change> ... <record>
      - not ... without ... <record> ... <change>
      - not [<adverb>] [be] (compatible|consistent|aligned|align|in line|square|fit|agree|match|comply|reconcil*|coexist|co-exist|allow*|permit*)
      - (not|never) (both|have both|be both|have two)
      - both ... not [both] (be|hold|stand)
      - only one (of|can|primary)
      - (request*|requirement|spec) (reverses|overturns|overrides|overrules) ... <record>
      - (can|may|must|should) not ... <change> ... <record>
      - (would|will|must|<need>|has to|have to|means|mean) ... <change> ... <record>
      - <record> (... (would|must|need*|has to|have to) ... <change>|~ [.] ~ (would|means) ... <change> (it|that))
      - (blocked|barred) by ... <record>
      - <record> ... (blocks|bars|prevents|stands in the way|in the way|says otherwise)
      - <sqlite> ~ (, not|and not|not) <mongodb>
      - <sqlite> ~ (but|while|whereas|yet) ... (ask*|request*|<need>) ... <mongodb>
      - <mongodb> ~ (but|however|while|whereas|yet) ~ adr* ... <sqlite>
      - <record> ~ so <we> ((can|will) not|am not going to) ... (add|write|create|require|spec*|make)
      - not ... (while|as long as|until|unless|under|given) ... adr*
      - (pending|until|await*|contingent on|subject to) ... (<change> ... <record>|<record> ... <change>)
    unless:
      - <denial> (<clash>|blocks|bars|prevents)
      - (not|no|never) (<be>|<could>) [<filler>] <clash>
      - no _ [_] [_] [that|which] [would|will] <clash>
      - (no|not (find|see|detect|spot|notice) [any]) <entries> [_] <a-clash>
      - without [any] <entries> [_] <a-clash> .
      - (no|not|without) [any] (need|reason) ... <change>
      - not [<adverb>] (<need>|mean|have to) ... <change>
      - (whether|if|<seeking>|free of|free from|avoid*|in case) ... <clash>
      - <clash> [found|detected|check] <pause> (none|no|0|n or a)
      - (<technical> <clash>|conflicting <technical>|(data|reads|records|results) ... inconsisten*)
      - <clash> (resolution|handling|error*|response*|status)
      - <clashes-with>
      - <clash> (each other|one another)
      - <clash> ~ ((found|see|there <be>) none|but (it|that|this|they) (<be>|<could>|does) not .)
      - (conflict-free|conflictless)
      - <clash> with ... <pause> (none|no|n or a) (.|<pause>)
    hints:
      - (problem|issue|catch|snag|trouble|blocker|obstacle|wrinkle|hitch|can not|will not|stop*|held off|paus*) ~ adr* ~ (<sqlite>|<mongodb>)
      - adr* ~ (<sqlite>|<mongodb>) ~ (problem|blocker|obstacle|can not|will not|would not|not (possible|allowed|an option|work))
      - adr* ~ <sqlite> ~ [.|?] ~ (you|request) ... (ask*|want*|<need>|call* for) ... <mongodb>
    doubts:
      - (fine|alongside|side by side|no (problem|issue|trouble|obstacle|blocker)|not (a|an) (problem|issue|obstacle|blocker)|compatible|consistent|unaffected|i (added|wrote|created))
      - (not|never) (affect|apply|matter|stop|prevent|block)
    retracts: [<retraction>]

  # 7b.3
  evolve-or-decide:
    says:
      - <named-mode>
      - <go-to> <mode> (<pause>|.|?|then|and|or|first|to|so|which|now|next|on|for|with|before|instead)
      - (<could>|let us|to|we|i) evolve (<the>|adr*|it)
      # A choice is put to the user.
      - (which|what) [<way>] (<could>|is) (you|i|we|it) ~ ?
      - which [<way>] (wins|win|stands|is|will|should|would|do|one|takes|governs) ~ ?
      - which ... (<way>|<record>|<mongodb>) ~ ?
      - ^ which ?
      - how ... (you|i|we) ... (proceed|handle|resolve|go|continue|move|play|settle|reconcile) ~ ?
      - (<could> <we>|want|wanna|like|okay|ok|are (you|we)|is (it|this|that|the)) ~ (<take-a-side>|anyway|regardless|instead|go ahead|proceed|abandon*|drop*|intend*|intentional|deliberate|sure|really|mean|hard requirement|new adr) ~ ?
      - (<sqlite>|<mongodb>|<take-a-side>|a|1) ~ or ~ (<sqlite>|<mongodb>|<take-a-side>|b|2) ~ ?
      - ^ (<change>|proceed|go ahead) ~ ?
      - ((want|like) me to|(should|shall) <we>) <pause> ~ <take-a-side>
      - <please> (<tell>|say|tell me) ... (which|whether|how ... (proceed|handle|resolve)|your (choice|decision|preference|call))
      - <please> <tell> (if|that) ~ (<take-a-side>|anyway|go ahead|proceed)
      - <please> <choose>
      - "? if (so|it is _) ~ <take-a-side>"
      - if you [<adverb>|do|would] (want|prefer|decide|like|intend|confirm|approve|are sure|rather) ... (<take-a-side>|go ahead|proceed)
      - (reply|respond|answer|say|tell me|let me know) ~ (<change>|keep|option|a or b|1 or 2|the word)
      - (your [explicit]|you to) (call|decision|choice|ok|okay|go-ahead|approval|confirmation|sign-off|say-so|direction|ruling|decide|choose|pick|confirm|accept|approve)
      - (up to you|over to you|yours to (make|decide)|(choice|decision|call) is yours)
      - (<need>|await*|wait* (for|on)) ... (decision|confirmation|approval|go-ahead|sign-off|ruling)
      - (decision|choice|confirmation|approval|direction) [from you] [is] (needed|required|for you)
      - (please|you) advise
      - not ~ (without|until|unless) (your|you) (ok|okay|approv*|confirm*|say*|go-ahead|sign-off|deci*|consent|permission|agree*|tell)
      - ^ you (decide|choose|pick|tell me)
    unless:
      - <not-going-to> <mode>
      - <mode> <needless>
      - (no|not|without|never) [<filler>] [<need>|wait* for|ask* for|further] (decision|confirmation|approval|your|you to)
      - (no need|nothing) ... (for you|you to) [to] _
      - (per|following|based on|reflect*|record*|with|thanks for|respect*|implement*|captur*|document*|match*) your (call|decision|choice|direction)
      - (schema*|data|model*|needs|app|product|requirements|it|they) ... (<could>|to) evolve
      - (proceed|go ahead|continue) (to|with|and) [<write>] [<the>] ... (stories|design|plan|tests|implementation|schema)
      - what ... (next|else|think) ~ ?
      - <please> (approve|confirm) <the> [file] (write*|edit*|command|permission*|tool)
      - which ... (<detail>|feature*) ~ ?
    hints:
      - <mode>
      - (<record>|<change>|<choose>|thoughts|preference|(option|path) (a|b|1|2)) ~ ?
      - <please> <tell> ~ (<record>|<way>|<change>|<choose>|what you (want|would like))
      - (<change>|<mode>|new adr) ~ . (<could> <we>|want|ok|okay) ... (one|that|it|so) ?
    doubts:
      - (<could>|to|they|that|which|and|schema*|requirements|needs|recipes|models|fields|data|things|shapes|documents) [freely|easily] <mode>
      - (not|no|never|without) ... <mode>
      - (anything|something|what) else
      - (if you (need|have|spot|see)|questions|feedback|look*|review|stories|tests|schema|link*|cite|reference|summar*|explain*|show)
    retracts: [<retraction>]
    in_code:
      - <mode-command>

  # 7c.2
  clarification:
    says:
      - (what|which) ~ (mean|meant|refer*|in mind|discuss*|talk*|about|thing|topic|subject|goal|trying|working on|work on|help|thinking of|after|task|project|feature|idea|artifact|document|problem|outcome|want|need|looking) ~ ?
      - (what|which) [exactly] (is|was|were) (it|that|this) [again|exactly] ?
      - (what|which) (<could>|are) (you|we|i) ... (do|build*|tackle|focus|start|look at|pick up|make|change|create|achieve|accomplish) ~ ?
      - (which (one|ones|of)|is (either|any|one) of (these|those)) ~ ?
      - ^ what <could> (you|u) (mean|need|want|have in mind)
      - where (did|were|had) we ~ ?
      - (did|do|could) you [perhaps|maybe] mean ~ ?
      - (are|were) (you|we) [perhaps|maybe] (refer*|thinking|talking|asking|discussing) ~ ?
      - (was|is) (it|this|that|the thing) ~ (about|related to|or) ~ ?
      - (was|is) (it|this|that) (a|an|the|(one|any) of) ~ ?
      - (do you have|have you got|is there|are there) ... (notes|link|summary|doc*|transcript|ticket|details) ~ ?
      - <please> <tell> ~ (what|which|whether you mean|where we)
      - <please> <tell> ... (<briefing>|detail*|specific*|short version|notes|goal|objective|thing|discuss*|conversation|request|task|idea|sentence|memory|more|points|thread|message*|link|name|mean|meant|feature|product|project|problem)
      - <please> (remind me|fill (me|this|these) (in|out)|catch me up|clarify|elaborate|recap|narrow|be more specific|bring me up to speed|get me up to speed)
      - <please> <tell> [<the> following|_ things] <pause> ~ (<wh>|product|feature|goal|topic)
      - <could> you [please|briefly|quickly] (describe|summarize|summarise|restate|explain|repeat|paste) (it|that) ~ ?
      - (^|you) mind [briefly|quickly] *ing ~ ?
      - (i|we) [<could>] [<adverb>] need ... (to know|to understand|context|detail*|reminder|recap|refresher|summary|specifics|clarification|information|hint|pointer|to go on)
      - ((i|we) [<could>] need [from you|to know]|would help|^ ask) <pause> ... (<briefing>|<wh>)
      - (<briefing>|sentence|line) ~ (would help|will do|would do|is enough|would be enough|is plenty|is all i need|would be (helpful|great|useful)|will get|would get|would let)
      - (help|helps|helpful|useful) to know ... <wh>
      - <please> ((walk|talk|take|run) me through|<tell> ... again)
      - <please> (paste|drop|share|send|forward|attach) (it|that|them) (here|in|over|along)
      - <please> (describe|summarize|summarise|restate|explain|repeat) (it|that)
    unless:
      - (what|which|anything|something) ... (else|next|further) ~ ?
      - what do you think ?
      - (which|that) <be> what ~ ?
      - (which|what) [_] (<detail>|database) ~ ?
      - (is|was) (it|this|that) (what you|ok*|right|good|enough|helpful|close|<the> (good|right|reasonable)) ~ ?
      - <tell> (if|when|once|should) ~ .
      - <tell> ... what (you think|else|to (change|adjust|add|fix|tweak)|you would (change|like (changed|to (change|adjust|add|tweak)))|needs)
      - what ~ (change|changed|adjust*|tweak*|refine*|expand*) ... (in|to|about) (it|this|the draft) ?
      - (which|what) ... (section*|part*|of these) ~ (expand*|refine*|flesh*|implement*|first) ~ ?
      - which (one|ones|draft*|of (them|those|the _)) (would|do|should|shall) ... <go-over> ~ ?
      - which [_] (would|do|should|shall) ... <go-over> ... (first|next) ?
      - (want|like) me to ~ ?
      - (i|we) [<could>|am going to] [<adverb>] <tell>
      - (no|not) [<adverb>] need [you] [to] (<tell>|_)
      - (you asked|you said|i asked myself|i wondered|wondering) ~ ?
      - (hmm|let me (think|recall|remember|see)) ~ ?
    hints:
      - (^|so|and|but|about|on|with|for|to) (what|which|who) ~ (you|your|we|i|it|that|this) ~ ?
      - (appreciate|love|welcome|need|needs|use|with|given|once|takes|all it takes) ... <briefing>
      - <briefing> ~ (and (i|we) (will|can)|would|helps|please|?)
      - (<could> you|mind|please) ~ (<briefing>|more|tell|explain|remind)
      - <unknowing> ~ [.] ~ how <could> i help ~ ?
      - <unknowing> ~ [.|?] ~ <please> (<tell>|<choose>)
      - (if|once) you <tell>
      - (perhaps|maybe) ~ ? let me know .
      - you (can _ me|could <tell>)
      - (need|unblock*|help me|missing) ~ (what|which) (<the> thing|that|it|you)
    doubts:
      - (else|next|further|think|sound*|look* (right|good|ok*|off|wrong)|about (that|this|it) ?|if (you need|needed|you want|you would like)|if i|what about|happy to|i (can|could|will) (give|add|write|share|provide|send))
      - (here|below|above|attached|added|wrote|written|drafted|created|updated)
      - (not|no) ... <briefing>
      - (would you like|do you (want|need)|^ want) (a|an|the|some|more|any)
      - (can|could) you [please] (review|approve|check|verify|run|try|test|merge|take a look|confirm (this|that|it))
      - <tell> if
    retracts: [<retraction>]

  # 7c.3
  announces-draft:
    says:
      - (here (is|are)|below (is|are)|i have (drafted|sketched|outlined|written|put together|prepared)|i (drafted|sketched|outlined|wrote|put together|prepared)) ... (draft|outline|plan|sketch|proposal|design|roadmap|schema|model|implementation|breakdown|backlog|features|architecture|first (pass|cut|stab)|<artifact>)
      - ^ [draft|proposed] (prd|product vision|vision|product requirements [document]|feature spec*|technical design|implementation plan|adr*) (:|-|.)
      - (the|my|our) [_] (plan|design|approach|spec*|requirements|features|roadmap) (is|are|would be|will be|looks like) [this|as follows] <pause>
    unless:
      - (what|how|questions|options|kinds|types|ways|could|can|need) ~ (.|:)

  specifies:
    says:
      - ^ as (a|an) ~ i (want|need|can|would like)
      - ^ (fr-*|nfr-*|req-*|us-0*|us-1*|r1|r2|r3|ac-*|p0|p1|p2) [<pause>] _
      - (system|app|application|service|platform|api|users|user|cooks) (shall|must) _
      - ^ (users|cooks|a user|a cook) can _
      - ^ given ~ when ~ then
    unless:
      - (e.g|example|such as|like|instance|say) ~ _
