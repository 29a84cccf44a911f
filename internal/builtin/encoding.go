package builtin

import (
	"crypto/md5"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"
	"math/bits"
	"slices"
	"strings"
	"unicode"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/value"
)

var encodingFunctions = library{
	"md5(text|bytea)": unary(func(v any) string {
		sum := md5.Sum([]byte(sequenceOf(v).data))
		return hex.EncodeToString(sum[:])
	}),
	"sha224(bytea)": hasher(sha256.New224),
	"sha256(bytea)": hasher(sha256.New),
	"sha384(bytea)": hasher(sha512.New384),
	"sha512(bytea)": hasher(sha512.New),

	"encode(bytea,text)":       checked(encode),
	"decode(text,text)":        checked(decode),
	"convert_to(text,name)":    checked(convertTo),
	"convert_from(bytea,name)": checked(convertFrom),

	"get_byte(bytea,int4) set_byte(bytea,int4,int4)": bitField(8),
	"get_bit(bytea,int8) set_bit(bytea,int8,int4)":   bitField(1),
	"bit_count(bytea)": unary(func(data []byte) (count int64) {
		for _, b := range data {
			count += int64(bits.OnesCount8(b))
		}
		return count
	}),
}

func hasher(start func() hash.Hash) function {
	return unary(func(data []byte) []byte {
		h := start()
		h.Write(data)
		return h.Sum(nil)
	})
}

func encode(data []byte, format string) (string, error) {
	const bytesPerLine = 57
	var text []byte
	switch strings.ToLower(format) {
	case "hex":
		text = hex.AppendEncode(text, data)
	case "base64":
		for line := range slices.Chunk(data, bytesPerLine) {
			if text = base64.StdEncoding.AppendEncode(text, line); len(line) == bytesPerLine {
				text = append(text, '\n')
			}
		}
	case "escape":
		for _, b := range data {
			text = append(text, choose(b == 0, `\000`, choose(b == '\\', `\\`, value.CharOf(b)))...)
		}
	default:
		return "", invalidParameter(`unrecognized encoding: "%s"`, format)
	}
	return string(text), nil
}

func decode(text, format string) ([]byte, error) {
	switch strings.ToLower(format) {
	case "hex":
		return value.DecodeHex(text)
	case "escape":
		return value.DecodeEscapes(text)
	case "base64":
		data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
		if err != nil {
			return nil, invalidParameter("invalid base64 sequence")
		}
		return data, nil
	}
	return nil, invalidParameter(`unrecognized encoding: "%s"`, format)
}

// isLatin1 tells apart the two encodings that can be converted.
func isLatin1(encoding string) (bool, error) {
	switch strings.Map(func(r rune) rune { return choose(isAlphanumeric(r), unicode.ToLower(r), -1) }, encoding) {
	case "utf8", "unicode", "sqlascii":
		return false, nil
	case "latin1", "iso88591":
		return true, nil
	}
	return false, sqlerr.Unsupported(`encoding "%s"`, encoding)
}

func convertTo(text, encoding string) ([]byte, error) {
	latin1, err := isLatin1(encoding)
	if latin1 {
		return toLatin1(text)
	}
	return []byte(text), err
}

func convertFrom(data []byte, encoding string) (string, error) {
	latin1, err := isLatin1(encoding)
	if err != nil {
		return "", err
	}
	text := string(data)
	if latin1 {
		text = fromLatin1(text)
	}
	return text, value.CheckEncoding(text)
}

// fromLatin1 makes a character of each byte.
func fromLatin1(data string) string {
	runes := make([]rune, len(data))
	for i := range runes {
		runes[i] = rune(data[i])
	}
	return string(runes)
}

func toLatin1(text string) ([]byte, error) {
	data := make([]byte, 0, len(text))
	for _, r := range text {
		if r > unicode.MaxLatin1 {
			return nil, sqlerr.New(pgerrcode.UntranslatableCharacter, `character %U has no equivalent in encoding "LATIN1"`, r)
		}
		data = append(data, byte(r))
	}
	return data, nil
}

// bitField reads the nth field of a width, or replaces it when there is a third argument.
func bitField(width int64) function {
	return func(_ *site, a args) (any, error) {
		data, n := a.bytes(0), a.integer(1)
		if count := int64(len(data)) * 8 / width; n < 0 || n >= count {
			return nil, subscriptError("index %d out of valid range, 0..%d", n, count-1)
		}
		i, shift, mask := n*width/8, n*width%8, byte(0xff)>>(8-width)
		switch {
		case len(a) == 2:
			return int64(data[i] >> shift & mask), nil
		case width == 1 && a.integer(2)&^1 != 0:
			return nil, invalidParameter("new bit must be 0 or 1")
		}
		data = slices.Clone(data)
		data[i] = data[i]&^(mask<<shift) | byte(a.integer(2))<<shift
		return data, nil
	}
}
