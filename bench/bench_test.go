package main

import (
	"net/http"
	"os"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	serveIfChild()
	os.Exit(m.Run())
}

// Nothing here asserts a time.
func TestEveryCaseGivesTheRightAnswer(t *testing.T) {
	for _, c := range append(comparisons(), features()...) {
		t.Run(c.name, func(t *testing.T) {
			r, err := c.measure(1, 0)
			if err != nil {
				t.Fatal(err)
			}
			if table := tables([]report{r}); !strings.Contains(table, "| "+c.name+" |") {
				t.Errorf("the case is not in its table:\n%s", table)
			}
		})
	}
}

func TestAWrongAnswerFailsTheCase(t *testing.T) {
	c := benchCase{contenders: []contender{inProcess(kickName, sized(kickName, shape{}), call("create_task", encode(newTask), returns(Task{ID: 7})))}}
	if _, err := c.measure(1, 0); err == nil {
		t.Error("a task with another id passed")
	}
}

func TestEveryHTTPServerReallyValidates(t *testing.T) {
	for name, status := range map[string]int{kickName: 422, "Huma": 422, "Fuego": 400, "echo": 422} {
		handler, err := servers[name](shape{})
		if err != nil {
			t.Fatal(err)
		}
		if err := sender(handler, httpRequest(http.MethodPost, "/tasks", `{"title":"x","priority":9,"tags":[]}`, status, contains("riority")))(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		shutDown(handler)
	}
}
