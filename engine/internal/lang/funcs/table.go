package funcs

import (
	"crypto/md5"  //nolint:gosec // The language defines these hashes.
	"crypto/sha1" //nolint:gosec // The language defines these hashes.
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"net/url"
	"path"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/plangraph/plangraph/engine/wire"
)

// The types of parameters and results.
var (
	str      = param{ty: cty.String}
	num      = param{ty: cty.Number}
	boolean  = param{ty: cty.Bool}
	anything = param{ty: cty.DynamicPseudoType}
	orNull   = param{ty: cty.DynamicPseudoType, nullable: true}
	strs     = param{ty: cty.List(cty.String)}
	nums     = param{ty: cty.List(cty.Number)}
	booleans = param{ty: cty.List(cty.Bool)}
	strSet   = param{ty: cty.Set(cty.String)}
	strsMap  = param{ty: cty.Map(cty.List(cty.String))}
	anyList  = param{ty: cty.List(cty.DynamicPseudoType)}
	anySet   = param{ty: cty.Set(cty.DynamicPseudoType)}
	anyMap   = param{ty: cty.Map(cty.DynamicPseudoType)}

	collection       = param{ty: cty.DynamicPseudoType, refusesString: true}
	collectionOrNull = param{ty: cty.DynamicPseudoType, refusesString: true, nullable: true}
)

var (
	md5Hex       = digest(md5.New, hex.EncodeToString)
	sha1Hex      = digest(sha1.New, hex.EncodeToString)
	sha256Hex    = digest(sha256.New, hex.EncodeToString)
	sha512Hex    = digest(sha512.New, hex.EncodeToString)
	sha256Base64 = digest(sha256.New, toBase64)
	sha512Base64 = digest(sha512.New, toBase64)
)

// builtIn gives each function's style, body, result and parameters.
var builtIn = named(map[string]*Function{
	"abs":      define(opaque, library(stdlib.AbsoluteFunc), num, num),
	"ceil":     define(opaque, library(stdlib.CeilFunc), num, num),
	"floor":    define(opaque, library(stdlib.FloorFunc), num, num),
	"log":      define(opaque, library(stdlib.LogFunc), num, num, num),
	"max":      define(opaque, extreme(1), num, num).more(num),
	"min":      define(opaque, extreme(-1), num, num).more(num),
	"parseint": define(opaque, parseInt, num, anything, num),
	"pow":      define(opaque, library(stdlib.PowFunc), num, num, num),
	"range":    define(opaque, numberRange, nums, num).more(num),
	"signum":   define(opaque, signum, num, num),
	"sum":      define(opaque, sum, num, collection),

	"chomp":       define(opaque, library(stdlib.ChompFunc), str, str),
	"endswith":    define(opaque, testText(strings.HasSuffix), boolean, str, str),
	"format":      define(manual, format, str, str).more(orNull),
	"formatlist":  define(deep, formatList, strs, str).more(orNull),
	"indent":      define(opaque, indent, str, num, str),
	"join":        define(deep, join, str, str, strs).more(strs),
	"lower":       define(opaque, mapText(strings.ToLower), str, str),
	"regex":       define(manual, matching(false), anything, str, str),
	"regexall":    define(manual, matching(true), anyList, str, str),
	"replace":     define(opaque, replace, str, str, str, str),
	"split":       define(opaque, split, strs, str, str),
	"startswith":  define(manual, startsWith, boolean, str, str),
	"strcontains": define(opaque, testText(strings.Contains), boolean, str, str),
	"strrev":      define(opaque, library(stdlib.ReverseFunc), str, str),
	"substr":      define(opaque, library(stdlib.SubstrFunc), str, str, num, num),
	"title":       define(opaque, library(stdlib.TitleFunc), str, str),
	"trim":        define(opaque, trim, str, str, str),
	"trimprefix":  define(opaque, editText(strings.TrimPrefix), str, str, str),
	"trimspace":   define(opaque, mapText(strings.TrimSpace), str, str),
	"trimsuffix":  define(opaque, editText(strings.TrimSuffix), str, str, str),
	"upper":       define(opaque, mapText(strings.ToUpper), str, str),

	"alltrue":         define(deep, allTrue, boolean, booleans),
	"anytrue":         define(deep, anyTrue, boolean, booleans),
	"chunklist":       define(shallow, chunkList, anything, anyList, num),
	"coalesce":        define(deep, coalesce, anything, orNull).more(orNull),
	"coalescelist":    define(deep, coalesceList, anything, collectionOrNull).more(collectionOrNull),
	"compact":         define(deep, compact, strs, strs),
	"concat":          define(shallow, concat, anything, collection).more(collection),
	"contains":        define(manual, contains, boolean, collection, anything).withoutCache(),
	"distinct":        define(deep, distinct, anyList, anyList),
	"element":         define(manual, element, anything, collection, num).withoutCache(),
	"flatten":         define(shallow, flatten, anything, collection),
	"index":           define(manual, index, num, collection, anything).withoutCache(),
	"keys":            define(shallow, keys, anything, collection),
	"length":          define(manual, length, num, anything).withoutCache(),
	"lookup":          define(manual, lookup, anything, collection, str).more(orNull).withoutCache(),
	"matchkeys":       define(deep, matchKeys, anyList, anyList, anyList, anyList),
	"merge":           define(shallow, merge, anything).more(collectionOrNull),
	"one":             define(deep, one, anything, collection),
	"reverse":         define(shallow, reverse, anything, collection),
	"setintersection": define(deep, setOperation(setIntersection), anySet, anySet).more(anySet),
	"setproduct":      define(shallow, setProduct, anything, collection, collection).more(collection),
	"setsubtract":     define(deep, setOperation(setSubtract), anySet, anySet, anySet),
	"setunion":        define(deep, setOperation(setUnion), anySet, anySet).more(anySet),
	"slice":           define(shallow, slice, anything, collection, num, num),
	"sort":            define(deep, sortStrings, strs, strs),
	"transpose":       define(opaque, transpose, strsMap, strsMap),
	"values":          define(shallow, values, anything, collection),
	"zipmap":          define(shallow, zipMap, anything, strs, collection),

	"ephemeralasnull": define(manual, ephemeralAsNull, anything, orNull),
	"issensitive":     define(manual, isSensitive, boolean, orNull),
	"nonsensitive":    define(manual, nonsensitive, anything, orNull),
	"sensitive":       define(manual, sensitive, anything, orNull),
	"tobool":          define(manual, convertTo, boolean, orNull),
	"tolist":          define(manual, convertTo, anyList, orNull),
	"tomap":           define(manual, convertTo, anyMap, orNull),
	"tonumber":        define(manual, convertTo, num, orNull),
	"toset":           define(manual, convertTo, anySet, orNull),
	"tostring":        define(manual, convertTo, str, orNull),

	"base64decode":     define(opaque, base64Decode, str, str),
	"base64encode":     define(opaque, ofText(toBase64), str, str),
	"base64gunzip":     define(opaque, base64Gunzip, str, str).onlyIn(wire.OpenTofu),
	"base64gzip":       define(opaque, base64Gzip, str, str),
	"csvdecode":        define(opaque, csvDecode, anything, str),
	"jsondecode":       define(opaque, jsonDecode, anything, str),
	"jsonencode":       define(manual, jsonEncode, str, orNull),
	"textdecodebase64": define(opaque, textDecodeBase64, str, str, str),
	"textencodebase64": define(opaque, textEncodeBase64, str, str, str),
	"urldecode":        define(opaque, urlDecode, str, str).onlyIn(wire.OpenTofu),
	"urlencode":        define(opaque, mapText(url.QueryEscape), str, str),
	"yamldecode":       define(opaque, yamlDecode, anything, str),
	"yamlencode":       define(opaque, yamlEncode, str, orNull),

	"base64sha256": define(opaque, ofText(sha256Base64), str, str),
	"base64sha512": define(opaque, ofText(sha512Base64), str, str),
	"bcrypt":       define(manual, impure, str, str).more(num).withoutCache(),
	"md5":          define(opaque, ofText(md5Hex), str, str),
	"rsadecrypt":   define(opaque, notComputed, str, str, str),
	"sha1":         define(opaque, ofText(sha1Hex), str, str),
	"sha256":       define(opaque, ofText(sha256Hex), str, str),
	"sha512":       define(opaque, ofText(sha512Hex), str, str),
	"uuid":         define(manual, impure, str),
	"uuidv5":       define(opaque, uuidV5, str, str, str),

	"formatdate":    define(opaque, library(stdlib.FormatDateFunc), str, str, str),
	"plantimestamp": define(manual, planTimestamp, str),
	"timeadd":       define(opaque, library(stdlib.TimeAddFunc), str, str, str),
	"timecmp":       define(opaque, timeCompare, num, str, str),
	"timestamp":     define(manual, impure, str),

	"cidrcontains": define(opaque, onNetwork(cidrContains), boolean, str, str).onlyIn(wire.OpenTofu),
	"cidrhost":     define(opaque, onNetwork(cidrHost), str, str, num),
	"cidrnetmask":  define(opaque, onNetwork(cidrNetmask), str, str),
	"cidrsubnet":   define(opaque, onNetwork(cidrSubnet), str, str, num, num),
	"cidrsubnets":  define(opaque, onNetwork(cidrSubnets), strs, str).more(num),

	"abspath":          define(opaque, absPath, str, str),
	"basename":         define(opaque, mapText(path.Base), str, str),
	"dirname":          define(opaque, mapText(path.Dir), str, str),
	"file":             define(opaque, file, str, str),
	"filebase64":       define(opaque, fileBase64, str, str),
	"filebase64sha256": define(opaque, ofFile(sha256Base64), str, str),
	"filebase64sha512": define(opaque, ofFile(sha512Base64), str, str),
	"fileexists":       define(opaque, fileExists, boolean, str),
	"filemd5":          define(opaque, ofFile(md5Hex), str, str),
	"fileset":          define(opaque, fileSet, strSet, str, str),
	"filesha1":         define(opaque, ofFile(sha1Hex), str, str),
	"filesha256":       define(opaque, ofFile(sha256Hex), str, str),
	"filesha512":       define(opaque, ofFile(sha512Hex), str, str),
	"pathexpand":       define(opaque, pathExpand, str, str),
	"templatefile":     define(manual, templateFile, anything, str, anything).withoutCache(),
	"templatestring":   define(manual, templateString, anything, anything, anything).withoutCache(),
})

func define(s style, run body, result param, params ...param) *Function {
	return &Function{style: s, run: run, signature: signature{params: params, result: result.ty}}
}

// more lets the function take any number of further arguments.
func (f *Function) more(rest param) *Function {
	f.rest = rest
	return f
}

func (f *Function) onlyIn(engine wire.Engine) *Function {
	f.only = engine
	return f
}

func (f *Function) withoutCache() *Function {
	f.uncached = true
	return f
}

func named(functions map[string]*Function) map[string]*Function {
	for name, f := range functions {
		f.name, f.offlineRun = name, offlineBodies[name]
	}
	return functions
}
