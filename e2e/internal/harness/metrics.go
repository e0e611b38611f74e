package harness

import (
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
)

// Metrics returns what the server shows at /metrics.
func (s *Server) Metrics() (string, error) {
	response, err := http.Get(s.MetricsURL + "/metrics")
	if err != nil {
		return "", err
	}
	page, err := io.ReadAll(response.Body)
	return string(page), errors.Join(err, response.Body.Close())
}

// Sum adds up the series on a metrics page whose lines hold all of parts.
func Sum(page string, parts ...string) (total float64) {
lines:
	for line := range strings.Lines(page) {
		for _, part := range parts {
			if !strings.Contains(line, part) {
				continue lines
			}
		}
		value, _ := strconv.ParseFloat(strings.TrimSpace(line[strings.LastIndex(line, " "):]), 64) // A comment counts as 0.
		total += value
	}
	return total
}
