package value

import (
	"encoding/binary"
	"math/bits"
	"strconv"
)

const eightDigits = 100_000_000

// AppendInt writes an integer. It makes eight digits at once, which is faster than strconv.
func AppendInt(buf []byte, n int64) []byte {
	if n < 0 {
		buf = append(buf, '-')
	}
	return appendUint(buf, magnitude(n))
}

func appendUint(buf []byte, n uint64) []byte {
	const zeros = 0x3030303030303030
	switch {
	case n >= eightDigits*eightDigits:
		return strconv.AppendUint(buf, n, 10)
	case n >= eightDigits:
		return binary.LittleEndian.AppendUint64(appendUint(buf, n/eightDigits), spreadDigits(n%eightDigits)|zeros)
	}
	digits := spreadDigits(n)
	leading := min(bits.TrailingZeros64(digits)/8, 7)
	return binary.LittleEndian.AppendUint64(buf, (digits|zeros)>>(8*leading))[:len(buf)+8-leading]
}

// spreadDigits gives each of n's eight digits a byte, the first the lowest. It halves the lanes of one word
// three times; the multiplications and shifts divide every lane by 100, then by 10.
func spreadDigits(n uint64) uint64 {
	fours := n/10_000 | n%10_000<<32
	high := fours * 10486 >> 20 & 0x0000007f0000007f
	twos := high | (fours-high*100)<<16
	high = twos * 103 >> 10 & 0x000f000f000f000f
	return high | (twos-high*10)<<8
}
