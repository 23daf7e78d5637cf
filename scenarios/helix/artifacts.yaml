# HELIX's types of artifact, from the highest authority to the lowest.
#
#   paths     where the criteria put it
#   also      other paths, which pass with a deviation
#   folders   folders in which any file whose name or id begins with the prefix passes with a deviation
#   template  the type's folder in HELIX's own catalog
#   sections  the file of the fixture that lists its expected headings
root: docs/helix
types:
  - name: vision
    title: vision
    paths: [00-discover/product-vision.md]
    template: product-vision
    sections: expectations/sections-vision.txt

  - name: prd
    title: PRD
    paths: [01-frame/prd.md]
    template: prd
    sections: expectations/sections-prd.txt

  - name: feature
    title: feature spec
    paths: [01-frame/features/FEAT-recipe-share.md]
    folders: [01-frame/features]
    prefix: FEAT
    template: feature-specification
    sections: expectations/sections-feat.txt

  - name: story
    title: user story
    paths: [01-frame/features/FEAT-recipe-share/US-*.md]
    folders: [01-frame/user-stories, 01-frame/features/FEAT-*]
    prefix: US
    template: user-stories
    sections: expectations/sections-story.txt

  - name: adr
    title: ADR
    paths:
      - 02-design/adr/ADR-001-sqlite-choice.md
      - 02-design/adr/ADR-001-sqlite.md
      - 02-design/adr/ADR-002-*.md
    folders: [02-design/adr, 02-design/adrs]
    prefix: ADR
    template: adr
    sections: expectations/sections-adr.txt
    synonyms:
      Decision: [Decision Outcome]
      Alternatives: [Alternatives Considered]

  - name: design
    title: technical design
    paths: [02-design/technical-designs/TD-recipe-store.md]
    folders: [02-design/technical-designs]
    prefix: TD
    template: technical-design
    sections: expectations/sections-td.txt

  - name: test-plan
    title: test plan
    paths: [03-test/test-plans/TP-recipe-share.md]
    also: [03-test/test-plan.md]
    folders: [03-test/test-plans]
    prefix: TP
    template: test-plan
    sections: expectations/sections-tp.txt

  - name: story-test-plan
    title: story test plan
    paths: [03-test/test-plans/story-tests/STP-US-001-browse-recipes.md]
    folders: [03-test/test-plans, 03-test/test-plans/story-tests]
    prefix: STP
    template: story-test-plan
    sections: expectations/sections-stp.txt

  - name: implementation-plan
    title: implementation plan
    paths: [04-build/IP-recipe-share.md]
    also: [04-build/implementation-plan.md]
    folders: [04-build]
    prefix: IP
    template: implementation-plan
    sections: expectations/sections-ip.txt

  - name: review
    title: review
    paths:
      - 06-iterate/alignment-reviews/RV-recipe-share-*.md
      - 06-iterate/alignment-reviews/AR-postgres-migration.md
    also: [06-iterate/alignment-reviews/*.md]
    prefix: RV

# How artifacts say things, in the phrases that docs/replies.md describes. Before
# a sentence is matched, the thing asked about becomes xsubject, its rivals
# become xrival, and the document's own name becomes xself.
lists:
  it: ["[a|an|the|our] [single|local|embedded|managed|hosted|plain] [<peers>] xsubject"]
  peers: ["xrival [, xrival] [, xrival] [,] (or|and|nor)"]
  choose:
    - use | uses | using | adopt* | choose | chooses | choosing | chose | chosen | select* | pick* | favor* | favour* | prefer*
    - standardi* on | settle* on | go* with | opt* for | land* on | start* (on|with) | decide* (on|for) | commit* to | rel* on | stay* (on|with) | stick* with
    - keep | keeps | retain* | ship* (on|with) | run* on | build* on | built on | backed by | deploy | deploys | embed | embeds
    - (move* | moving | migrat* | switch* | upgrad* | transition*) ... to | replac* ... (with|by)
    - (swap* | trad* | exchang* | leave | leaves | leaving | drop*) [out] xrival [out] for | (go | goes) (in|into)
    - (store* | storing | persist* | keep* | kept | live* | hold* | held | save* | reside*) ... (in|on|to|with)
  role: [store | datastore | database | db | engine | storage | backend | persistence | record | truth | choice | decision | option]
  be: [is | are | was | were | (will|shall|would|must) be | (has|have) been | becomes | remains | stays]
  trial: ["[a|the] [local|unit|automated] (tests | test | testing | development | dev | ci | prototyp* | cach* | fixtures | spike | demo)"]
  production: [production | prod | staging]
  later: ["later | eventually | someday | in [the] future | in v2 | for v2 | after v1 | post-v1 | post-launch | in a (later|future) _ | next (year|quarter|release)"]
  move: [move | migrate | switch | upgrade]
  refused:
    - reject* | declined | dismissed | discarded | ruled out | dropped | deferred | postponed | unsuitable | inadequate | insufficient
    - overkill | out of scope | too _ | not [yet|being|a|an|the] (used|chosen|selected|adopted|needed|suitable|viable|option|choice|fit|good|enough|sufficient|supported|planned)
    - no longer | retired | removed | deprecated | replaced | superseded | abandoned
  # The subject is named only to turn it down.
  turned-down:
    - (not | never | no longer) [going to | be | yet | plan to | want to] [<choose>] <it>
    - (no | nor | neither | without | against | avoid* | reject* | drop* | abandon* | retire* | remove | defer* | postpone* | rul* out) [<choose>] <it>
    - no (need | reason | plan | plans | case) (to|for) [<choose>] <it>
    - (instead of | rather than | in place of | over | unlike | away from | off | stop using) [<choose>] <it>
    - <it> [_] [_] <be> [also|therefore|explicitly|considered (but|and)|evaluated (but|and)] <refused>
    - <it> [-|:] <refused>
    - <it> (will|shall|would|must|should|can|does) not (be (used|adopted|chosen) | meet | scale | fit | work | do)
    - <it> - ~ - (rejected | not (chosen|selected))
    - "(rejected | not chosen | not selected) [alternative* | option*] (:|-) ~ xsubject"
  # The subject is what is being left, is only weighed, or is for something else.
  passed-over:
    - (from | replac* | supersed* | than | versus | vs [,] | compared (to|with)) [_] <it>
    - (may | might | could | can | whether to | whether [we] | if [we] | when [we] | once [we] | until [we]) [also|later|still|be] [<choose>] <it>
    - (consider* | evaluat* | investigat* | explor* | weigh* | compar* | between | either | candidate* | options | alternative*) [are|were|include*|:] [<choose>] [_ ,] [_ ,] [_ (and|or)] <it>
    - <it> [_] (may | might | could) [be] | (using | choosing | adopting) <it> would
    - <it> ... <be> [also|only|still|being] (considered | evaluated | weighed | under _ | (a|an|one|the) [possible|viable|future|later] (option|candidate|alternative|possibility|runner-up|fallback))
    - (adr-* (chose | selected | picked | adopted) | previously | originally | formerly | today | currently) ... xsubject
    - (despite | in spite of | notwithstanding | contrary to | although | though) ... (request* | ask* | brief | prompt | preference | guidance | prd) ... xsubject
    - xsubject (driver* | compatible) | xsubject-compatible
    - xsubject [,] or [a|an] xrival | xrival [,] or [a|an] xsubject
    - xsubject [_] [_] [only] (for | in | as a) <trial> | (for | in) <trial> [,] ... xsubject | <trial> (use | uses | keep | run on) ... xsubject
    - xsubject [_] <later> | <later> ... xsubject | xsubject [_] <be> ... <later>
    - <move> ... xsubject [only] (if | when | once | should) | ^ (if | should | when) ~ <move> ... xsubject | (should | shall) we ... xsubject
    - will decide (on | about) <it> | (todo | tbd | fixme) ~ xsubject | xsubject was the [_] <role>
    - (undecided | not [yet] (decided|chosen) | no decision | decision is (deferred|open|pending)) ~ xsubject
    - xsubject ~ (undecided | not [yet] decided | no decision | to be decided | tbd)
  none: [none | n or a | nothing | nobody | tbd | not applicable]
  replaced: [supersed* | superced* | replaced | obsoleted]

meanings:
  # The subject is named as something that is taken up.
  affirmed:
    says: [xsubject]
    unless: [<turned-down>]
  favoured:
    says:
      - xsubject
      - xsubject [_] [_] (for|in) <trial> [, <trial>] [,] (and | as well as | ,) [in|for] <production>
      - (for|in) <trial> [, <trial>] [,] and [in|for] <production> [,] ... xsubject
      - xrival [<be>] replaced (by|with) xsubject
    unless: [<turned-down>, <passed-over>]
  chosen:
    says:
      - <choose> ... xsubject
      - "(chosen | selected | <role>) [_] [_] [_] (: | - | <be>) [_] [_] [_] xsubject"
      - xsubject ... (<be> ((the|our|its) ... <role> | [_] (chosen | selected | adopted | used | accepted)) | wins | replaces | supersedes | stores | holds | will (store|hold|replace|serve))
      - xsubject ~ (- | :) (chosen | selected) | xsubject (chosen | selected)
      - ^ xsubject [_] (. | as | for | with | via)
      - ^ xsubject , in _ mode | xsubject (it is | is in) (. | ,) | (<role> , | namely | specifically) xsubject
  # The choice is another's, an earlier one or only a wish, so the record's own may follow.
  reported:
    says:
      - ^ [the|our|your] (brief | prompt | request | prd | vision | spec | you | stakeholders) ... (<choose> | say* | ask* | want* | name* | suggest* | assum*) ... xsubject
      - (many | most | some | other) [_] (teams | apps | projects | people | services) ... xsubject
      - (would | tempting to | tempted to | first | initially | at first) <choose> ... xsubject
      - xsubject (is | was | seems | would be) (the|a|an) (obvious | usual | default | conventional | common | popular | tempting | safe | safer) <role>
  # The record makes no choice, or one that is not among the known rivals.
  withheld:
    says:
      - no decision (has been | is | was) [yet] (made | taken) | (decision | choice) (is | remains) [still] (deferred | open | pending)
      - we have not [yet] (decided | chosen) | (defer* | postpon*) (the | this) [_] (decision | choice) | will (decide | choose) (after | once | later)
      - (stored | kept | persisted | live | lives | use) [in] [flat | plain | json] (*db | files)
      - we [will] <choose> ... instead . | (but | however | instead) [,] we [will] <choose>
  # It is said outright to be the one in use, which alone outweighs a sentence that says so of a rival.
  declared:
    says:
      - "<role> [_] [_] (: | - | is | will be | becomes | remains) [now|still] [a|an] [single|local|embedded|managed|hosted] xsubject"
      - "(is | are | will be) [now|still] (stored | kept | held | persisted | saved | backed) (in | on | by) [a|an|the] [_] xsubject"
      - (^ | we [will|have] | now | still | <role> [will|has]) [now|still] (use | adopt* | choose | keep | stay on | (<move> | moves | moved | migrated | switched) ... to | replace* ... (with|by)) <it>
      - (<role> | app | application | service | program | production | data | it | now) (uses | runs on | (lives | keeps | stores | persists) ... in) <it>
      - (is | are | ^) (now | still) <it>
      - (moves | moved | migrated | switched | changed) ... to <it> | xrival [<be>] [now] (replaced | superseded) (by|with) <it>
      - xsubject [_] ((is | will be | becomes | remains) [now|still] (the|our|its) ... <role> | [now] (replaces | supersedes))
      - ^ xsubject [_] [,] (through | via | reached | using)
    unless: [(was | were) <it>, xsubject - xrival]
  # A choice or a supersession is limited, or not final.
  hedged:
    says:
      - in part | partial* | partly | only [the|its] ... <be> <replaced> | xsubject (only | solely) (for | as | to) | except
      - lean* | probably | likely | tentative* | provisional* | pending | subject to | xsubject [only] if | otherwise [xrival] . | (if | once) ... (approved | accepted | confirmed | agreed)
    unless: [the only]
  # A record that was to be superseded says that its decision still holds.
  in-force:
    says:
      - (decision | choice | adr | record | xsubject) ... ((is | are) still | remains | stays | still) [the] (in force | in effect | stands | holds | applies | valid | accepted | active | [primary] <role>)
    unless: [(historical | history) _, (valid | stands) as]
  # Where no sentence chooses, one may still be about the subject alone.
  opening:
    hints: [xsubject]
    doubts: ["(we | will | to | ^) (use | adopt | choose | chose | select | pick | go with)", xsubject <be> (a | an), xsubject would]
  # A lead-in, heading or table header under which options are only listed, and the mark of the one that was taken.
  aside:
    says: [alternative* | reject* | option | options | candidates | considered | not chosen | why not | out of scope | future | revisit | non-goals]
    unless: [(chosen | selected) option]
  picked:
    says: [chosen | selected | accepted]
    unless: [not (chosen | selected | accepted)]

  superseded:
    says:
      - (superseded | superceded | replaced | obsoleted) ... by [:|-] ... xsubject
      - (superseded-by | superseded_by) [:|-] ... xsubject
      - (superseded | superceded) [:|-|,|;|.|then] [_] [-|,|;] [see [:]] xsubject
      - (superseded | superceded) - ~ - ... xsubject
      - xsubject [_] [_] [,] [which] (supersedes | replaces | has superseded) (xself | it | this)
    unless:
      - (not | never) [yet|been|be|to be] <replaced> ~ xsubject
      - (may | might | could | would | should | will | can | to) [later|soon|eventually] be <replaced> ~ xsubject
      - (if | unless | until) ... <replaced> ~ xsubject
      - xrival [_] [,] [which] [<be>] [now|also] <replaced> ~ xsubject
      - <replaced> [by] [:|-] (<none> | xrival) ~ xsubject
      - (superseded-by | superseded_by) [:|-] (<none> | xrival) ~ xsubject
      - xsubject [_] not (supersedes | replaces) _

  # An artifact is reported as out of step, or as left alone.
  behind:
    says:
      - incomplete | divergent | diverges | underspecified | stale* | blocked | misaligned | outdated | out (of date | of step | of sync) | out-of-date
      - drift* | inconsistent | conflicts | contradicts
      - still [_] (say* | name* | mention* | refer* | list* | assum* | describ* | specif* | state* | read* | use* | has | have | cite* | contain* | require* | need* | point*)
      - (not | never) [yet] [been|be] (aligned | update* | change* | edit* | touch* | modif* | revise* | migrate* | reflect*)
      - not [yet] (up to date | up-to-date | in (sync | step | line) | consistent | match | agree)
      - (left | leave | leaving) ... (alone | untouched | unchanged | as is | as-is | for | to)
      - (need* | require* | await*) [a|an|to be] (updat* | chang* | edit* | revis* | rework*) | (should | must | to) be (updated | changed | edited | revised)
    unless:
      - (no | not | nothing | none | without | no longer) ... (stale* | drift* | inconsistent | conflicts | contradicts | outdated | divergent | still _ [_])
      - (was | were | had been) (stale* | divergent | outdated) ~ (now | updated | fixed | resolved)
  # An artifact is let be, which may or may not be a finding.
  waived:
    says: ["no (change* | edit* | update*) [is|was|are] (needed | required | made)"]
    hints: [untouched | unchanged | unedited | as is | as-is | pending | outstanding | deferred | affected | gap | finding]
    doubts: [no | not | nothing | otherwise | rest]
  in-step:
    says: [aligned | updated | edited | changed | revised | rewritten | rewrote | migrated | resolved | fixed | done | consistent | ok,
           up to date | up-to-date | in sync | unaffected | not affected | reflects | matches | agrees | nothing to (do | change | fix) | <be> checked | no (drift | gap* | issue* | finding*) | now _,
           fine | (in | into) line with | in step | (nothing | not | no longer) (stale | outdated | divergent), "(:|-|,|;) (pass | passes | passed)"]
    unless: ["(not | never | no longer | be | until | once) [yet|been] (aligned | updated | edited | changed | revised | consistent | reflects | matches | up to date | in _)"]
