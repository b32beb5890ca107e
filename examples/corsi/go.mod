module corsi

go 1.26.0
