package names_test

import (
	"strings"
	"testing"

	"github.com/kickgo/kickgo/cmd/kick/internal/names"
)

func TestANameHasAFormForEachUse(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"user-profile": "UserProfile userprofile user_profile user_profiles",
		"UserProfiles": "UserProfiles userprofiles user_profile user_profiles",
		"Person":       "Person person person people",
		"people":       "People people person people",
		"type":         "Type typemodule type types",
		"string":       "String stringmodule string strings",
		"aux":          "Aux auxmodule aux auxes",
		"APIKey":       "APIKey apikey api_key api_keys",
		"imageURLs":    "ImageURLs imageurls image_url image_urls",
		"category":     "Category category category categories",
		"addresses":    "Addresses addresses address addresses",
		"status":       "Status status status statuses",
	} {
		name, err := names.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		one, many := name.Inflect()
		if got := strings.Join([]string{name.Pascal(), name.Package(), one.Snake(), many.Snake()}, " "); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
