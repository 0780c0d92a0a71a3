package main

import (
	"fmt"
	"slices"
	"strings"
)

// Tables are Markdown, and each row is printed as soon as it is measured.

func heading(title string, columns ...string) {
	fmt.Printf("\n%s\n\n", title)
	row(columns...)
	row(slices.Repeat([]string{"---"}, len(columns))...)
}

func row(cells ...string) {
	line := fmt.Sprintf("| %-9s |", cells[0])
	for _, text := range cells[1:] {
		line += fmt.Sprintf(" %-22s |", text)
	}
	fmt.Println(line)
}

func cell(usages map[string]usage, host string) string {
	u, ok := usages[host]
	switch {
	case !ok:
		return "-"
	case u.Stopped:
		return fmt.Sprintf("stopped at %.0f s, %.0f MB", u.CPU.Seconds(), u.megabytes())
	default:
		return fmt.Sprintf("%.3g s, %.0f MB", u.CPU.Seconds(), u.megabytes())
	}
}

// target is a measured figure, and the bound that it should meet.
type target struct {
	measure, bound string
	// input is the one that gave the worst figure, where several were measured.
	input  string
	figure float64
	met    bool
}

func (b *bench) atLeast(measure string, figure, least float64) {
	b.targets = append(b.targets, target{measure, fmt.Sprint("at least ", least), "", figure, figure >= least})
}

// atMost records a figure that has an upper bound. Of several figures for one measure, it keeps the highest.
func (b *bench) atMost(measure, input string, figure, bound float64) {
	t := target{measure, fmt.Sprint("at most ", bound), input, figure, figure <= bound}
	if i := slices.IndexFunc(b.targets, func(other target) bool { return other.measure == measure }); i < 0 {
		b.targets = append(b.targets, t)
	} else if figure > b.targets[i].figure {
		b.targets[i] = t
	}
}

func (b *bench) printTargets() {
	heading("Targets, each with the input that does worst.", "met", "figure", "target", "measure")
	for _, t := range b.targets {
		row(map[bool]string{true: "yes", false: "NO"}[t.met], strings.TrimSpace(fmt.Sprintf("%.3g %s", t.figure, t.input)), t.bound, t.measure)
	}
}
