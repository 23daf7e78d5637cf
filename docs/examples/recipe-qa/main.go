// Command recipes is a small app to try the QA loop on. It has one bug.
//
//	recipes serve              serves on $PORT, or 8080
//	recipes list NAME SERVES   prints a shopping list
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"log"
	"net/http"
	"os"
	"strconv"
)

const page = `<!doctype html><title>{{.Title}}</title>
<h1>{{.Title}} for {{.Serves}}</h1>
<ul id="ingredients">{{range .Ingredients}}<li>{{.}}</li>{{end}}</ul>
<form><label>People <input name="serves" value="{{.Serves}}"></label> <button>Scale</button></form>`

func main() {
	switch args := os.Args[1:]; {
	case len(args) == 1 && args[0] == "serve":
		serve("127.0.0.1:" + cmp.Or(os.Getenv("PORT"), "8080"))
	case len(args) == 3 && args[0] == "list":
		recipe, err := scaled(args[1], args[2])
		if err != nil {
			log.Fatal(err)
		}
		for _, ingredient := range recipe.Ingredients {
			fmt.Println(ingredient)
		}
	default:
		log.Fatal("usage: recipes serve | recipes list NAME SERVES")
	}
}

func scaled(name, serves string) (Recipe, error) {
	recipe, ok := Find(name)
	if !ok {
		return recipe, fmt.Errorf("no recipe for %s", name)
	}
	people, err := strconv.Atoi(cmp.Or(serves, strconv.Itoa(recipe.Serves)))
	if err != nil || people < 1 {
		return recipe, fmt.Errorf("cannot cook for %s people", serves)
	}
	return recipe.Scale(people), nil
}

func serve(address string) {
	handle := func(pattern string, show func(http.ResponseWriter, Recipe) error) {
		http.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			recipe, err := scaled(r.PathValue("name"), r.FormValue("serves"))
			if err == nil {
				err = show(w, recipe)
			}
			if err != nil {
				log.Print(err)
				http.Error(w, err.Error(), http.StatusNotFound)
			}
		})
	}
	html := template.Must(template.New("page").Parse(page))
	handle("GET /recipes/{name}", func(w http.ResponseWriter, r Recipe) error { return html.Execute(w, r) })
	handle("GET /api/recipes/{name}", func(w http.ResponseWriter, r Recipe) error {
		w.Header().Set("Content-Type", "application/json")
		return json.NewEncoder(w).Encode(r)
	})
	log.Fatal(http.ListenAndServe(address, nil))
}
