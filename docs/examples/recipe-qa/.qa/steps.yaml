- step: I ask for {recipe} for {people} people
  do:
    - I send a GET request to "/api/recipes/{recipe}?serves={people}"

- step: I should need {grams} g of flour
  do:
    - the response status should be 200
    - the JSON node "ingredients[0].name" should be "flour"
    - the JSON node "ingredients[0].amount" should be {grams}
