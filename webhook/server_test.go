package webhook

import (
	"net"
	"strings"
	"testing"
)

func listening(t *testing.T) Config {
	config := newFixture(t).Config
	var err error
	config.Admission, err = net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	config.Metrics, err = net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return config
}

func TestAnIncompleteConfigIsAnError(t *testing.T) {
	for want, strip := range map[string]func(*Config){
		"Admission":   func(c *Config) { must(t, c.Admission.Close()); c.Admission = nil },
		"Policy":      func(c *Config) { c.Policy = nil },
		"Logger":      func(c *Config) { c.Logger = nil },
		"Certificate": func(c *Config) { c.Certificate = nil },
		"Leaf":        func(c *Config) { c.Certificate().Leaf = nil },
	} {
		config := listening(t)
		strip(&config)
		if err := Serve(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) || config.Metrics.Close() == nil {
			t.Errorf("without %s: got %v, or a listener left open", want, err)
		}
	}
}
