package main

import "testing"

func TestDoubling(t *testing.T) {
	pancakes, _ := Find("pancakes")
	if got := pancakes.Scale(8).Ingredients[0].Amount; got != 400 {
		t.Errorf("flour for 8 is %d g, want 400", got)
	}
}
