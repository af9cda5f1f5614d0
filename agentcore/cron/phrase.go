package cron

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// phraseToCron translates the two halves of a phrase such as "weekdays at 9am".
func phraseToCron(days, clock string) (string, error) {
	var weekdays []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(days, ",", " ")) {
		if word == "every" || word == "on" || word == "and" {
			continue
		}
		field := weekdayField(word)
		if field == "" {
			return "", errUnknownForm
		}
		weekdays = append(weekdays, field)
	}
	if len(weekdays) == 0 {
		return "", errUnknownForm
	}
	at, err := parseClock(clock)
	return fmt.Sprintf("%d %d * * %s", at.Minute(), at.Hour(), strings.Join(weekdays, ",")), err
}

func weekdayField(word string) string {
	switch word = strings.TrimSuffix(word, "s"); word {
	case "day", "daily", "everyday":
		return "*"
	case "weekday":
		return "1-5"
	case "weekend":
		return "0,6"
	}
	for day := range time.Saturday + 1 {
		if len(word) >= len("mon") && strings.HasPrefix(strings.ToLower(day.String()), word) {
			return strconv.Itoa(int(day))
		}
	}
	return ""
}

// parseClock refuses a bare hour, which may mean the morning or the evening.
func parseClock(text string) (time.Time, error) {
	clock := strings.NewReplacer(" ", "", "noon", "12:00", "midnight", "0:00").Replace(text)
	for _, layout := range []string{"3pm", "3:04pm", "15:04"} {
		if at, err := time.Parse(layout, clock); err == nil {
			return at, nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a clear time of day. Write one like 9am, 5:30pm or 17:30", text)
}
