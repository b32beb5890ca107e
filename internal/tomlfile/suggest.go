package tomlfile

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

const mostListed = 60

// Suggest words a remedy for a word that is not among the choices.
func Suggest(word string, choices []string) string {
	if nearest := nearest(word, choices); nearest != "" {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	if len(choices) > mostListed {
		choices = append(choices[:mostListed:mostListed], "...")
	}
	return "use one of " + strings.Join(choices, ", ")
}

func nearest(word string, choices []string) string {
	const longestTypo = 64
	if word == "" || len(word) > longestTypo {
		return ""
	}
	word = strings.ToLower(word)
	best, least := "", 2+len(word)/4
	for _, choice := range choices {
		lower := strings.ToLower(choice)
		distance := levenshtein.ComputeDistance(word, lower)
		// A missing or different unit, as in "deadline" or "width_mm", is the commonest slip.
		if stem, _, _ := strings.Cut(word, "_"); strings.HasPrefix(lower, stem+"_") {
			distance = min(distance, 1+len(word)/4)
		}
		if distance < least {
			best, least = choice, distance
		}
	}
	return best
}

func suggestKey(schema reflect.Type, key []string) string {
	known := len(key) - 1
	for known > 0 && typeAt(schema, key[:known]) == nil {
		known--
	}
	if table, found := tableWith(schema, key[len(key)-1], nil); found && len(table) > 0 {
		return fmt.Sprintf("it belongs under [%s]", strings.Join(table, "."))
	} else if found {
		return "it belongs at the top of the file, above the first [table]"
	}
	return Suggest(key[known], slices.Sorted(maps.Keys(fieldsOf(typeAt(schema, key[:known])))))
}

func tableWith(schema reflect.Type, name string, path []string) ([]string, bool) {
	fields := fieldsOf(schema)
	if fields[name] != nil {
		return path, true
	}
	for _, table := range slices.Sorted(maps.Keys(fields)) {
		if found, ok := tableWith(fields[table], name, append(slices.Clone(path), table)); ok {
			return found, true
		}
	}
	return nil, false
}

// typeAt returns the type that a key is read into, or nil.
func typeAt(schema reflect.Type, key []string) reflect.Type {
	for _, part := range key {
		for schema.Kind() == reflect.Pointer {
			schema = schema.Elem()
		}
		if schema.Kind() == reflect.Interface {
			break
		}
		if schema.Kind() == reflect.Map {
			schema = schema.Elem()
		} else if schema = fieldsOf(schema)[part]; schema == nil {
			return nil
		}
	}
	return schema
}

func fieldsOf(schema reflect.Type) map[string]reflect.Type {
	for schema.Kind() == reflect.Pointer || schema.Kind() == reflect.Slice {
		schema = schema.Elem()
	}
	fields := map[string]reflect.Type{}
	if schema.Kind() == reflect.Struct {
		for _, field := range reflect.VisibleFields(schema) {
			if name, _, _ := strings.Cut(field.Tag.Get("toml"), ","); field.IsExported() && name != "-" && (name != "" || !field.Anonymous) {
				fields[strings.ToLower(cmp.Or(name, field.Name))] = field.Type
			}
		}
	}
	return fields
}

func describe(field reflect.Type) string {
	switch zero := reflect.Zero(field); {
	case field.Kind() == reflect.Pointer:
		return describe(field.Elem())
	case field.Kind() == reflect.String:
		return `text in quotes, like "this"`
	case field.Kind() == reflect.Bool:
		return "true or false"
	case zero.CanInt() || zero.CanUint():
		return "a whole number, with no quotes"
	case zero.CanFloat():
		return "a number, with no quotes or unit"
	case field.Kind() == reflect.Slice || field.Kind() == reflect.Array:
		return "a list in [brackets], each entry " + describe(field.Elem())
	}
	return "a table of keys with values of the right kinds"
}
