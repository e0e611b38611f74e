package auditlog

import (
	"bytes"
	"time"
)

// readCloudWatchEvent reads one of the events that aws logs filter-log-events prints.
func readCloudWatchEvent(r record) (e *Event, isExport bool) {
	var at time.Time
	if milliseconds := int64(0); Decode(r["timestamp"], &milliseconds) {
		at = time.UnixMilli(milliseconds)
	}
	return readEmbedded(r["message"], at)
}

// leadingTime returns the time that an export to S3 puts in front of each line, if it is there.
func leadingTime(line []byte) time.Time {
	end := bytes.IndexAny(line, space+"{")
	if end <= 0 {
		return time.Time{}
	}
	at, _ := time.Parse(time.RFC3339, string(line[:end]))
	return at
}
