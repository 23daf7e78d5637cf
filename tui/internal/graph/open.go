package graph

func (s *Screen) open() {}
func (s *Screen) run()  {}
