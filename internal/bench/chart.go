package bench

import (
	"fmt"
	"html"
	"strings"
)

// The chart's measures, in pixels.
const (
	chartColumns = 3
	chartMargin  = 20
	captionSpace = 30
	panelWidth   = 300
	nameWidth    = 110
	longestBar   = 122
	rowHeight    = 18
	panelSpace   = 40 // for a panel's title and the gap below it
)

const chartStyle = `text{font:12px system-ui,sans-serif;fill:#57606a}.title{font-size:13px;font-weight:600;fill:#1f2328}` +
	`.peer rect{fill:#afb8c1}.own rect{fill:#0969da}.own text{font-weight:600;fill:#0969da}`

// Chart returns an SVG image with a panel of bars for each metric.
func (r *Report) Chart() string {
	panelHeight := len(r.Results)*rowHeight + panelSpace
	width := chartColumns*panelWidth + chartMargin
	height := (len(r.Metrics)+chartColumns-1)/chartColumns*panelHeight + captionSpace + chartMargin
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">`+"\n", width, height)
	caption := html.EscapeString(fmt.Sprintf("%s; %s. Medians on linear scales; shorter is better.", r.Project, r.Machine))
	fmt.Fprintf(&svg, "<title>%s</title>\n<style>%s</style>\n", caption, chartStyle)
	fmt.Fprintf(&svg, `<rect width="100%%" height="100%%" rx="6" fill="#fff"/><text x="%d" y="%d">%s</text>`+"\n", chartMargin, height-chartMargin, caption)
	for i, metric := range r.Metrics {
		fmt.Fprintf(&svg, `<g transform="translate(%d %d)">`+"\n", chartMargin+i%chartColumns*panelWidth, chartMargin+i/chartColumns*panelHeight)
		r.drawPanel(&svg, metric)
		svg.WriteString("</g>\n")
	}
	return svg.String() + "</svg>\n"
}

func (r *Report) drawPanel(svg *strings.Builder, metric Metric) {
	fmt.Fprintf(svg, `<text class="title" y="12">%s, %s</text>`+"\n", metric.Label, metric.Unit)
	var largest float64
	for _, result := range r.Results {
		value, _ := result.value(metric)
		largest = max(largest, value)
	}
	class := "own"
	for i, result := range r.Results {
		value, measured := result.value(metric)
		var length float64
		if value > 0 {
			length = max(1, value/largest*longestBar)
		}
		fmt.Fprintf(svg, `<g class="%s" transform="translate(0 %d)"><text y="14">%s</text>`, class, (i+1)*rowHeight, html.EscapeString(result.Name))
		fmt.Fprintf(svg, `<rect x="%d" y="4" width="%.1f" height="12"/><text x="%.1f" y="14">%s</text></g>`+"\n",
			nameWidth, length, nameWidth+length+5, format(value, measured))
		class = "peer"
	}
}
