package main

import (
	"errors"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"
)

func TestMain(m *testing.M) {
	serveIfChild()
	os.Exit(m.Run())
}

var sizePattern = regexp.MustCompile(`\b\d[\d,]*\b`)

// Each case runs at its smallest size, and nothing here asserts a time. The cases take turns,
// since some set variables or the standard streams.
func TestEveryCaseGivesTheRightAnswer(t *testing.T) {
	var y yard
	defer y.clear()
	tried := map[string]bool{}
	for _, s := range sections(&y) {
		for _, c := range s.cases {
			feature := s.title + sizePattern.ReplaceAllString(c.name, "")
			if tried[feature] {
				continue
			}
			if tried[feature] = true; s.title == cliTitle || s.title == singlesTitle || s.title == growthTitle {
				c.contenders = c.contenders[:1] // the columns are sizes
			}
			for _, who := range c.contenders {
				t.Run(c.name+"/"+who.name, func(t *testing.T) {
					if err := runOnce(who); errors.Is(err, errMissing) {
						t.Skip(err)
					} else if err != nil && !errors.Is(err, errUnfit) {
						t.Fatal(err)
					}
				})
			}
		}
	}
}

func runOnce(who contender) error {
	r, err := who.start()
	if err == nil {
		defer r.stop()
		_, err = r.run(0)
	}
	return err
}

func TestAWrongAnswerFailsThroughEveryInterface(t *testing.T) {
	var y yard
	defer y.clear()
	wrong := func(n int) work {
		w := ordering(n)
		w.arguments.(Order).Lines[n-1].Quantity++
		return w
	}
	for _, via := range []way{viaHTTP, viaMCP, viaSession, viaStdio, viaAgent, {"CLI", y.throughCLI}} {
		if err := runOnce(via.doing(wrong, 3)); err == nil || !strings.Contains(err.Error(), "the answer is not") {
			t.Errorf("%s: another order's receipt gave %v", via.name, err)
		}
	}
}

func TestAGridLeavesTheCellOfASkippedContenderEmpty(t *testing.T) {
	taking := func(name string, each time.Duration, err error) contender {
		run := func(time.Duration) (sample, error) { return sample{each: each}, nil }
		return contender{name, func() (*runner, error) { return &runner{run, func() {}}, err }}
	}
	var reports []report
	for _, c := range []benchCase{
		{name: "both", contenders: []contender{taking("A", time.Microsecond, nil), taking("B", time.Second, nil)}},
		{name: "one", contenders: []contender{taking("A", 0, errUnfit), taking("B", time.Millisecond, nil)}},
	} {
		r, err := c.measure(1, 0)
		if err != nil {
			t.Fatal(err)
		}
		reports = append(reports, r)
	}
	const want = `| Work | A    | B    |
| ---- | ---- | ---- |
| both | 1 µs | 1 s  |
| one  |      | 1 ms |
`
	if got := grid(reports); got != want {
		t.Errorf("got\n%s", got)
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
