package jsonx

import (
	"strconv"
	"strings"
)

// Integer rewrites a JSON number that is whole, such as 5.0 or 1e3, as plain digits.
// It works on the text, so no digit is lost.
func Integer(number string) (string, bool) {
	const widest = 40 // more digits than any Go integer has

	mantissa, exponent := number, 0
	if i := strings.IndexAny(number, "eE"); i >= 0 {
		e, err := strconv.ParseInt(number[i+1:], 10, 16)
		if err != nil {
			return "", false
		}
		mantissa, exponent = number[:i], int(e)
	}
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimRight(whole+fraction, "0")
	zeros := len(whole) + exponent - len(digits)
	if digits = strings.TrimLeft(digits, "0"); digits == "" {
		return "0", true
	}
	if zeros < 0 || zeros > widest {
		return "", false
	}
	if negative {
		digits = "-" + digits
	}
	return digits + strings.Repeat("0", zeros), true
}
