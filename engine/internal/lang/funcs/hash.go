package funcs

import (
	"crypto/sha1" //nolint:gosec // The language defines these hashes.
	"encoding/hex"
	"fmt"
	"hash"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// digest returns the function that hashes bytes and writes the hash as text.
func digest(newHash func() hash.Hash, write func([]byte) string) func([]byte) string {
	return func(data []byte) string {
		h := newHash()
		h.Write(data)
		return write(h.Sum(nil))
	}
}

// uuidNamespaces are those of RFC 4122.
var uuidNamespaces = map[string]string{
	"dns":  "6ba7b810-9dad-11d1-80b4-00c04fd430c8",
	"url":  "6ba7b811-9dad-11d1-80b4-00c04fd430c8",
	"oid":  "6ba7b812-9dad-11d1-80b4-00c04fd430c8",
	"x500": "6ba7b814-9dad-11d1-80b4-00c04fd430c8",
}

func uuidV5(c *call) (*value.Value, error) {
	const uuidBytes = 16
	text, named := uuidNamespaces[c.str(0)]
	if !named {
		text = strings.Trim(strings.TrimPrefix(strings.ToLower(c.str(0)), "urn:uuid:"), "{}")
	}
	namespace, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
	if err != nil || len(namespace) != uuidBytes {
		return nil, argErrorf(0, "the namespace must be dns, url, oid, x500 or a UUID")
	}
	id := sha1.Sum(append(namespace, c.str(1)...)) //nolint:gosec // Version 5 is defined by SHA-1.
	id[6] = id[6]&0x0f | 0x50                      // The version.
	id[8] = id[8]&0x3f | 0x80                      // The variant.
	return value.String(fmt.Sprintf("%x-%x-%x-%x-%x", id[:4], id[4:6], id[6:8], id[8:10], id[10:uuidBytes])), nil
}
