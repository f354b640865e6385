package main

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// draw charts each comparison as bars of speed, scaled to its fastest contender.
func draw(reports []report) string {
	const width, labels, longest, row = 720, 130, 380, 20
	var body strings.Builder
	y := 34
	for _, r := range reports {
		fastest := slices.MinFunc(r.medians, func(a, b sample) int { return int(a.each - b.each) })
		y += row + 6
		fmt.Fprintf(&body, `<text x="16" y="%d" font-weight="600">%s</text>`+"\n", y, html.EscapeString(r.name))
		for i, who := range r.contenders {
			colour := "#b4bcc6"
			if i == 0 {
				colour = "#e8590c"
			}
			y += row
			length := max(1, longest*float64(fastest.each)/float64(r.medians[i].each))
			fmt.Fprintf(&body, `<text x="%d" y="%d" text-anchor="end">%s</text><rect x="%d" y="%d" width="%.1f" height="14" rx="2" fill="%s"/>`+
				`<text x="%.1f" y="%d" fill="#57606a">%s</text>`+"\n",
				labels-8, y, html.EscapeString(who.name), labels, y-12, length, colour, labels+length+8, y, r.medians[i])
		}
		y += 6
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="100%%" height="100%%" fill="#fff"/>
<text x="16" y="28" font-size="16" font-weight="600">Speed on one core: longer is faster</text>
%[3]s</svg>
`, width, y+12, &body)
}
