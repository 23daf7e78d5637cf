package main

import "fmt"

// Ingredient is an amount of something.
type Ingredient struct {
	Name   string `json:"name"`
	Amount int    `json:"amount"`
	Unit   string `json:"unit"`
}

func (i Ingredient) String() string { return fmt.Sprintf("%d %s %s", i.Amount, i.Unit, i.Name) }

// Recipe is what it takes to feed some people.
type Recipe struct {
	Title       string       `json:"title"`
	Serves      int          `json:"serves"`
	Ingredients []Ingredient `json:"ingredients"`
}

// Find returns the recipe with a name.
func Find(name string) (Recipe, bool) {
	recipe, ok := map[string]Recipe{
		"pancakes": {"Pancakes", 4, []Ingredient{{"flour", 200, "g"}, {"milk", 300, "ml"}}},
		"soup":     {"Tomato soup", 2, []Ingredient{{"tomatoes", 500, "g"}, {"stock", 400, "ml"}}},
	}[name]
	return recipe, ok
}

// Scale returns the recipe for another number of people.
func (r Recipe) Scale(serves int) Recipe {
	scaled := Recipe{Title: r.Title, Serves: serves}
	for _, ingredient := range r.Ingredients {
		ingredient.Amount *= serves / r.Serves
		scaled.Ingredients = append(scaled.Ingredients, ingredient)
	}
	return scaled
}
