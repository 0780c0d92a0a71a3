package release_test

import (
	"regexp"
	"strings"
	"testing"
)

var (
	// flagLine matches a flag in --help. Its groups are the shorthand, the name, the placeholder and the description.
	flagLine = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S+)?  +(.*)$`)
	// defaultValue matches a default of one word at the end of a description.
	defaultValue = regexp.MustCompile(`\(default (\S+)\)$`)
)

// listCommands lists the commands and their flags, with each flag's shorthand, default and fixed choices.
// It asks the built program, through --help and through shell completion.
func listCommands(t *testing.T, c *checkout) []string {
	// complete returns what the shell would offer for the word after args.
	complete := func(args ...string) (words []string) {
		for line := range strings.Lines(string(c.plangraph(t, c.scratch, append(append([]string{"__complete"}, args...), "")...))) {
			if !strings.HasPrefix(line, ":") {
				words = append(words, strings.Fields(line)[0])
			}
		}
		return words
	}
	var lines []string
	for _, command := range append(complete(), "") {
		args := strings.Fields(command)
		prefix := strings.TrimSpace("plangraph " + command)
		lines = append(lines, prefix)
		for _, match := range flagLine.FindAllStringSubmatch(string(c.plangraph(t, c.scratch, append(args, "--help")...)), -1) {
			shorthand, name, placeholder, description := match[1], match[2], match[3], match[4]
			flag := prefix + " " + name
			if placeholder == "" {
				lines = append(lines, flag)
			} else {
				lines = append(lines, flag+" VALUE")
				for _, choice := range complete(append(args, name)...) {
					lines = append(lines, flag+" "+choice)
				}
			}
			if shorthand != "" {
				lines = append(lines, flag+" is also "+shorthand)
			}
			if value := defaultValue.FindStringSubmatch(description); value != nil {
				lines = append(lines, flag+" defaults to "+value[1])
			}
		}
	}
	return lines
}
