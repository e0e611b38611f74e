// Package quantity bounds the quantities in a pod that comes from outside.
package quantity

import (
	"bytes"
	"errors"
	"strconv"

	"k8s.io/apimachinery/pkg/api/resource"
)

// ErrRange is returned for a quantity past the limit.
var ErrRange = errors.New("a quantity may have at most 32 characters, and an exponent from -18 to 18")

// Unmarshal is [resource.Quantity.UnmarshalJSON], but refuses numbers such as 1e9999, since the time
// to compare or print one grows faster than its exponent.
func Unmarshal(raw []byte, into *resource.Quantity) error {
	const maxLength, maxExponent = 32, 18 // That of the largest suffix, E.
	text := bytes.TrimSpace(bytes.Trim(raw, `"`))
	if len(text) > maxLength {
		return ErrRange
	}
	if at := bytes.LastIndexAny(text, "eE"); at >= 0 {
		// What is no number counts as zero, and one that is too large as the largest.
		if exponent, _ := strconv.Atoi(string(text[at+1:])); exponent > maxExponent || exponent < -maxExponent {
			return ErrRange
		}
	}
	*into = resource.Quantity{}
	return into.UnmarshalJSON(raw)
}
