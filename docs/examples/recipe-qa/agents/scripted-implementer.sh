# A scripted stand-in for the implementer. It ignores the test on its stdin,
# and makes the one change that fixes this app's bug.
fixed=$(sed 's|\*= serves|= ingredient.Amount * serves|' recipes.go)
printf '%s\n' "$fixed" > recipes.go
echo 'Scale now multiplies before it divides.'
