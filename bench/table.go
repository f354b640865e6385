package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// comparisonTable has a line for each contender, with Kick's speed beside it.
func comparisonTable(reports []report) string {
	rows := [][]string{{"Work", "Server", "Median", "Kick's speed", "Goal"}}
	for _, r := range reports {
		rows = append(rows, []string{r.name, kickName, r.medians[0].String(), "", ""})
		for i, peer := range r.contenders[1:] {
			times, verdict := r.times(i+1), ""
			for _, g := range r.goals {
				if g.peer == peer.name && times >= g.times {
					verdict = fmt.Sprintf("%gx, met", g.times)
				} else if g.peer == peer.name {
					verdict = fmt.Sprintf("%gx, MISSED", g.times)
				}
			}
			rows = append(rows, []string{"", peer.name, r.medians[i+1].String(), fmt.Sprintf("%.2fx", times), verdict})
		}
	}
	return markdown(rows)
}

// grid has a line for each case, and a column for each contender.
func grid(reports []report) string {
	head := []string{"Work"}
	for _, r := range reports {
		for _, who := range r.contenders {
			if !slices.Contains(head, who.name) {
				head = append(head, who.name)
			}
		}
	}
	rows := [][]string{head}
	for _, r := range reports {
		row := make([]string, len(head))
		row[0] = r.name
		for i, who := range r.contenders {
			row[slices.Index(head, who.name)] = r.medians[i].String()
		}
		rows = append(rows, row)
	}
	return markdown(rows)
}

// growthTable says how many times more the second contender costs than the first.
func growthTable(reports []report) string {
	rows := [][]string{{"Work", "At n", "At 10n", "Time", "Memory"}}
	for _, r := range reports {
		if len(r.medians) == 2 {
			at, atTen := r.medians[0], r.medians[1]
			rows = append(rows, []string{r.name, at.String(), atTen.String(),
				fmt.Sprintf("%.1fx", r.times(1)), fmt.Sprintf("%.1fx", float64(atTen.bytes)/float64(at.bytes))})
		}
	}
	return markdown(rows)
}

// markdown pads the cells, so that a table also reads well in a terminal.
func markdown(rows [][]string) string {
	widths, rule := make([]int, len(rows[0])), make([]string, len(rows[0]))
	for i := range widths {
		for _, row := range rows {
			widths[i] = max(widths[i], utf8.RuneCountInString(row[i]))
		}
		rule[i] = strings.Repeat("-", widths[i])
	}
	var text strings.Builder
	for _, row := range slices.Insert(rows, 1, rule) {
		for i, cell := range row {
			fmt.Fprintf(&text, "| %-*s ", widths[i], cell)
		}
		text.WriteString("|\n")
	}
	return text.String()
}

// times returns how many times faster the first contender is than contender i.
func (r report) times(i int) float64 { return float64(r.medians[i].each) / float64(r.medians[0].each) }

func (s sample) String() string {
	switch {
	case s.p99 > 0:
		return fmt.Sprintf("%.1fk/s, p99 %s", float64(time.Millisecond)/float64(s.each), formatTime(s.p99))
	case s.bytes > 0:
		return formatTime(s.each) + ", " + formatBytes(float64(s.bytes))
	}
	return formatTime(s.each)
}

func formatTime(d time.Duration) string {
	if d >= 999500*time.Microsecond {
		return fmt.Sprintf("%.3g s", d.Seconds())
	}
	if d >= 999500*time.Nanosecond {
		return fmt.Sprintf("%.3g ms", d.Seconds()*1e3)
	}
	return fmt.Sprintf("%.3g µs", d.Seconds()*1e6)
}

func formatBytes(n float64) string {
	if n >= 999500 {
		return fmt.Sprintf("%.3g MB", n/1e6)
	}
	return fmt.Sprintf("%.3g KB", n/1e3)
}

// formatCount writes n with commas.
func formatCount(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", formatCount(n/1000), n%1000)
}
