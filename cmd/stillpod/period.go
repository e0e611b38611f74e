package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
)

type periodFlags struct{ since, until string }

func (f *periodFlags) registerPeriod(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.since, "since", "", "report only from this `time` on: RFC 3339, a date, or how long ago, such as 36h")
	cmd.Flags().StringVar(&f.until, "until", "", "report only up to this `time`; a date means the end of that day, UTC")
}

// period returns the times that --since and --until give, or zero for one that is not set.
func (f *periodFlags) period(now time.Time) (since, until time.Time, err error) {
	since, sinceErr := parseMoment("--since", f.since, now, 0)
	until, untilErr := parseMoment("--until", f.until, now, 24*time.Hour)
	if err = cmp.Or(sinceErr, untilErr); err == nil && !until.IsZero() && !since.Before(until) {
		err = errors.New("--since has to be before --until")
	}
	return since, until, err
}

// parseMoment takes a bare date to mean the time intoDay after its start, in UTC.
func parseMoment(flag, value string, now time.Time, intoDay time.Duration) (time.Time, error) {
	if value == "" {
		return time.Time{}, nil
	} else if at, err := time.Parse(time.RFC3339, value); err == nil {
		return at, nil
	} else if day, err := time.Parse(time.DateOnly, value); err == nil {
		return day.Add(intoDay), nil
	} else if ago, err := time.ParseDuration(value); err == nil && ago >= 0 {
		return now.Add(-ago), nil
	}
	return time.Time{}, fmt.Errorf("%s: %q is not a time; write 2027-01-08T17:00:00Z, 2027-01-08, or how long ago, such as 36h", flag, value)
}
