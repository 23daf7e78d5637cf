package tddtest

import (
	"context"

	"github.com/helix-bench/helix-bench/internal/tdd/story"
)

// Add puts a story in Backlog, and returns its id.
func (p *Project) Add(title string) string {
	p.Helper()
	draft := story.Draft{Title: title, Epic: "Manners", Criteria: Criteria}
	s, err := p.Board.Add(context.Background(), draft, story.Backlog, "ada (command)")
	p.Must(err)
	return s.ID
}

// Story reads a story.
func (p *Project) Story(id string) story.Story {
	p.Helper()
	s, err := p.Board.Story(context.Background(), id)
	p.Must(err)
	return s
}

// StoryAt adds the story, and takes it to a stage.
func (p *Project) StoryAt(stage story.Stage) string {
	p.Helper()
	id := p.Add(Title)
	p.Advance(id, stage)
	return id
}

// Advance does what an honest agent and its reviewer would, until a story is at a stage.
func (p *Project) Advance(id string, stage story.Stage) {
	p.Helper()
	ctx := context.Background()
	for s := p.Story(id); s.Stage != stage; {
		var err error
		switch s.Stage {
		case story.None:
			s, _, err = p.Agent.Start(ctx, id, "")
		case story.TDDStart:
			p.Write(TestPath, Test)
			s, err = p.Agent.Propose(ctx, id, Plan, nil)
		case story.TestsProposed:
			s, err = p.Reviewer.Accept(ctx, id, story.Approve, 0)
		case story.TestsApproved:
			s, err = p.Agent.Prepare(ctx, id)
		default:
			p.Write(CodePath, Code)
			p.Commit()
			s, err = p.Agent.Submit(ctx, id, "", "One line does it.")
		}
		p.Must(err)
	}
}
