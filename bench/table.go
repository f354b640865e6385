package main

import (
	"fmt"
	"runtime"
	"strings"
	"time"
)

// tables writes the reports as Markdown.
func tables(reports []report) string {
	var compared, alone strings.Builder
	for _, r := range reports {
		if len(r.contenders) == 1 {
			fmt.Fprintf(&alone, "| %s | %s |\n", r.name, r.medians[0])
			continue
		}
		fmt.Fprintf(&compared, "| %s | Kick | %s | | |\n", r.name, r.medians[0])
		for i, peer := range r.contenders[1:] {
			times, verdict := r.times(i+1), ""
			for _, g := range r.goals {
				if g.peer == peer.name && times >= g.times {
					verdict = fmt.Sprintf("%gx, met", g.times)
				} else if g.peer == peer.name {
					verdict = fmt.Sprintf("%gx, MISSED", g.times)
				}
			}
			fmt.Fprintf(&compared, "| | %s | %s | %.2fx | %s |\n", peer.name, r.medians[i+1], times, verdict)
		}
	}
	return fmt.Sprintf("%s on %s/%s\n\n| Work | Server | Median | Kick's speed | Goal |\n|---|---|---|---|---|\n%s\n| Work | Median |\n|---|---|\n%s",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, &compared, &alone)
}

// times returns how many times faster Kick is than contender i.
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
