package funcs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/csv"
	"errors"
	"io"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty/function/stdlib"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// ofText returns the body that applies f, an encoding or a hash, to the bytes of a string.
func ofText(f func([]byte) string) body {
	return func(c *call) (*value.Value, error) { return value.String(f([]byte(c.str(0)))), nil }
}

func toBase64(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

func (c *call) fromBase64() ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(c.str(0))
	if err != nil {
		return nil, argErrorf(0, "it is not valid Base64")
	}
	return data, nil
}

func base64Decode(c *call) (*value.Value, error) {
	data, err := c.fromBase64()
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(data) {
		return nil, argErrorf(0, "the decoded bytes are not UTF-8 text")
	}
	return value.String(string(data)), nil
}

func base64Gzip(c *call) (*value.Value, error) {
	// Starting a compressor allocates a megabyte of tables.
	const fuelToStart, slowBytesPerFuel = 2000, 2
	if err := c.Budget.Spend(fuelToStart + int64(len(c.str(0)))/slowBytesPerFuel); err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, c.str(0))
	// The real tools flush before they close, which shows in the bytes.
	if err := errors.Join(err, w.Flush(), w.Close()); err != nil {
		return nil, err
	}
	return value.String(toBase64(packed.Bytes())), nil
}

func base64Gunzip(c *call) (*value.Value, error) {
	const chunk = 32 << 10
	packed, err := c.fromBase64()
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	r, err := gzip.NewReader(bytes.NewReader(packed))
	for err == nil {
		if err := c.Budget.Spend(chunk / 4); err != nil {
			return nil, err
		}
		_, err = io.CopyN(&text, r, chunk)
	}
	if r == nil || !errors.Is(err, io.EOF) {
		return nil, argErrorf(0, "the decoded bytes are not valid gzip data")
	}
	return value.String(text.String()), nil
}

func urlDecode(c *call) (*value.Value, error) {
	text, err := url.QueryUnescape(c.str(0))
	if err != nil {
		return nil, argErrorf(0, "a %% must be followed by two hexadecimal digits")
	}
	return value.String(text), nil
}

// textEncoding returns one of the common encodings, or nil. Tables for all of them would be a tenth of the engine.
func textEncoding(name string) encoding.Encoding {
	switch strings.ToLower(strings.TrimSpace(name)) {
	case "utf-8":
		return unicode.UTF8
	case "utf-16":
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case "utf-16be":
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case "utf-16le":
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case "iso-8859-1", "latin1":
		return charmap.ISO8859_1
	case "windows-1252":
		return charmap.Windows1252
	default:
		return nil
	}
}

func textEncodeBase64(c *call) (*value.Value, error) {
	charset := textEncoding(c.str(1))
	if charset == nil {
		return notComputed(c)
	}
	data, err := charset.NewEncoder().Bytes([]byte(c.str(0)))
	if err != nil {
		return nil, argErrorf(0, "it has a character that the encoding lacks")
	}
	return value.String(toBase64(data)), nil
}

func textDecodeBase64(c *call) (*value.Value, error) {
	data, err := c.fromBase64()
	if err != nil {
		return nil, err
	}
	charset := textEncoding(c.str(1))
	if charset == nil {
		return notComputed(c)
	}
	text, err := charset.NewDecoder().Bytes(data)
	if err != nil || bytes.ContainsRune(text, utf8.RuneError) {
		return nil, argErrorf(0, "the decoded bytes are not text in that encoding")
	}
	return value.String(string(text)), nil
}

func jsonEncode(c *call) (*value.Value, error) {
	v := c.args[0]
	if v.IsWhollyKnown() {
		if err := c.spendOn(v); err != nil {
			return nil, err
		}
		text, err := c.callLibrary(stdlib.JSONEncodeFunc, v)
		if err != nil {
			return nil, err
		}
		return text.DerivedFrom(v), nil
	}
	switch result := c.derived(); {
	case v.IsMapping():
		return result.WithPrefix("{"), nil
	case v.IsSequence():
		return result.WithPrefix("["), nil
	case v.IsOffline():
		return result.NonEmpty(), nil
	default:
		return result, nil
	}
}

func jsonDecode(c *call) (*value.Value, error) {
	const bytesPerToken = 4
	if err := c.Budget.Spend(int64(len(c.str(0))) / bytesPerToken); err != nil {
		return nil, err
	}
	v, err := value.FromJSON([]byte(c.str(0)), c.Budget)
	if err != nil {
		return nil, &ArgError{0, err}
	}
	return v, nil
}

func csvDecode(c *call) (*value.Value, error) {
	text := c.str(0)
	rows := strings.Count(text, "\n")
	if err := c.Budget.Spend(product(rows+strings.Count(text, ","), fuelPerCtyElement)); err != nil {
		return nil, err
	}
	// Every row repeats the names in the header. The library reports a bad header.
	header, _ := csv.NewReader(strings.NewReader(text)).Read()
	if err := c.spendBytes(product(rows, len(strings.Join(header, "")))); err != nil {
		return nil, err
	}
	return c.callLibrary(stdlib.CSVDecodeFunc, c.args...)
}
