module recipes

go 1.22
