# A scripted stand-in for the implementer. It ignores the test on its stdin,
# and makes the one change that mends this app's bug.
mended=$(sed 's|\*= serves|= ingredient.Amount * serves|' recipes.go)
printf '%s\n' "$mended" > recipes.go
echo 'Scale now multiplies before it divides.'
