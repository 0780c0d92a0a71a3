package render

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plangraph/plangraph/engine/internal/addr"
	"github.com/plangraph/plangraph/engine/wire"
)

// maxRepeatedAddress is the length of the longest address that a finding repeats in full.
const maxRepeatedAddress = 40

const keySyntax = `(?:\[(?:\d+|\*|"(?:[^"\\]|\\.)*")\])?`

// addressWord matches a word of a sentence that starts with an address, and the space before it.
// An address in code, such as -target=a.b or [a.b], is not a word.
var addressWord = regexp.MustCompile(`(?:^|\s)(?:module\.[\w-]+` + keySyntax + `\.)*(?:data\.)?[\w-]+\.[\w-]+` + keySyntax)

// withShortNames returns a finding whose texts give each long address once, and after that a short name:
// module.net.aws_subnet.private["a"] becomes aws_subnet.private, or aws_subnet if that is still long.
// The first mention is the first in the summary, the detail, the related notes or the failing steps.
// Fixes keep whole addresses, since the reader acts on those.
func withShortNames(f wire.Finding) wire.Finding {
	f.Related, f.FailsAt = slices.Clone(f.Related), slices.Clone(f.FailsAt)
	texts := []*string{&f.Summary, &f.Detail}
	for i := range f.Related {
		texts = append(texts, &f.Related[i].Text)
	}
	for i := range f.FailsAt {
		texts = append(texts, &f.FailsAt[i])
	}
	short, given := shortNames(f.Addresses, texts), map[string]bool{}
	for _, text := range texts {
		*text = addressWord.ReplaceAllStringFunc(*text, func(word string) string {
			address := strings.TrimSpace(word)
			if short[address] == "" || !given[address] {
				given[address], given[withoutKeys(address)] = true, true
				return word
			}
			return strings.TrimSuffix(word, address) + short[address]
		})
	}
	return f
}

// shortNames maps the long addresses in some texts to short names. Where two instances would get the same one, neither does.
// Only the resources among addresses are shortened, since other words, such as file names, look like addresses too.
func shortNames(addresses []string, texts []*string) map[string]string {
	resources := map[string]bool{}
	for _, address := range addresses {
		resources[withoutKeys(address)] = true
	}
	byBlock := map[addr.Block][]string{}
	for _, text := range texts {
		for _, word := range addressWord.FindAllString(*text, -1) {
			address := strings.TrimSpace(word)
			if instance, err := addr.ParseInstance(address); err == nil && !slices.Contains(byBlock[instance.Block], address) {
				byBlock[instance.Block] = append(byBlock[instance.Block], address)
			}
		}
	}
	short, blocksOfType := map[string]string{}, map[string]int{}
	for block := range byBlock {
		blocksOfType[block.Type]++
	}
	for block, mentions := range byBlock {
		// A text may speak both of an instance and of its resource. Two spellings in a rename are two things.
		oneThing := len(mentions) == 1 || len(mentions) == 2 && withoutKeys(mentions[0]) == mentions[1] && !slices.Contains(addresses, mentions[1])
		name := block.String()
		if len(name) > maxRepeatedAddress && blocksOfType[block.Type] == 1 && block.Mode == addr.Managed {
			name = block.Type
		}
		for _, address := range mentions {
			if oneThing && len(address) > maxRepeatedAddress && resources[withoutKeys(address)] {
				short[address] = name
			}
		}
	}
	return short
}
