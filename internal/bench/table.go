package bench

import (
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"
)

const notMeasured = "n/a"

// Table returns the medians as Markdown, with the first agent's lead over the best of the rest.
func (r *Report) Table() string {
	var table strings.Builder
	row := func(cells ...string) {
		if len(r.Results) == 1 {
			cells = cells[:len(cells)-1] // there is nobody to lead
		}
		fmt.Fprintf(&table, "| %s |\n", strings.Join(cells, " | "))
	}
	header, rule := []string{r.Project}, []string{"---"}
	for _, result := range r.Results {
		header, rule = append(header, strings.TrimSpace(result.Name+" "+result.Version)), append(rule, "---:")
	}
	row(append(header, "Best peer ÷ "+r.Results[0].Name)...)
	row(append(rule, "---:")...)
	for _, metric := range r.Metrics {
		cells := []string{metric.Label + ", " + metric.Unit}
		for _, result := range r.Results {
			cells = append(cells, format(result.value(metric)))
		}
		lead := notMeasured
		if ratio, known := r.lead(metric); known {
			lead = "**" + format(ratio, true) + "x**"
		}
		row(append(cells, lead)...)
	}
	return table.String()
}

// format keeps at least two significant digits.
func format(value float64, measured bool) string {
	switch {
	case !measured:
		return notMeasured
	case value < 9.95:
		return fmt.Sprintf("%.*f", max(1, 1-int(math.Floor(math.Log10(max(value, 0.001))))), value)
	default:
		return humanize.Comma(int64(math.Round(value)))
	}
}
