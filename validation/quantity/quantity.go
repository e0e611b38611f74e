// Package quantity bounds the quantities in a pod that comes from outside.
package quantity

import (
	"bytes"
	"errors"

	"k8s.io/apimachinery/pkg/api/resource"
)

// ErrRange is returned for a quantity past the limit.
var ErrRange = errors.New("a quantity may have at most 1024 characters, and 4 digits in its exponent")

// Unmarshal is [resource.Quantity.UnmarshalJSON], but refuses numbers such as 1e999999999, which
// take hours to compare.
func Unmarshal(raw []byte, into *resource.Quantity) error {
	const maxLength, maxExponentDigits = 1024, 4
	exponent := raw[bytes.LastIndexAny(raw, "eE")+1:]
	if len(raw) > maxLength || len(exponent) < len(raw) && len(bytes.Trim(exponent, `+-" `)) > maxExponentDigits {
		return ErrRange
	}
	*into = resource.Quantity{}
	return into.UnmarshalJSON(raw)
}
