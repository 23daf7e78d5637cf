package steps

import "errors"

// Scene is what the earlier steps of a scenario have opened. It says what a step such as `the "title" field is "Soup"` is about.
type Scene struct{ page, response, command bool }

// AnyScene is for a step whose earlier steps are not known.
func AnyScene() Scene { return Scene{true, true, true} }

// After returns the scene once the calls have been made.
func (s Scene) After(calls ...Call) Scene {
	for _, call := range calls {
		opens := call.is(standalone) && !call.is(onlySets)
		s.page = s.page || opens && call.Driver() == Browser
		s.response = s.response || opens && call.Driver() == HTTP
		s.command = s.command || opens && call.Driver() == Command
	}
	return s
}

// Lacks says what the first of the calls that cannot be made is missing, or is nil.
func (s Scene) Lacks(calls ...Call) error {
	for _, call := range calls {
		switch {
		case call.is(standalone):
		case call.Driver() == HTTP && !s.response:
			return errors.New("no request has been sent yet")
		case call.Driver() == Command && !s.command:
			return errors.New("no command has been run yet")
		case call.Driver() == Browser && !s.page:
			return errors.New(`no page is open; begin with: I go to "/path"`)
		}
		s = s.After(call)
	}
	return nil
}
