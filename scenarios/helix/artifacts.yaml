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
