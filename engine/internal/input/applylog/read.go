package applylog

import (
	"bytes"
	"cmp"
	"iter"
	"slices"

	"github.com/plangraph/plangraph/engine/internal/limit"
	"github.com/plangraph/plangraph/engine/internal/source"
	"github.com/plangraph/plangraph/engine/wire"
)

// bytesPerEntry is about the memory that an object or a step of a log takes, through to the result.
const bytesPerEntry = 1100

// Read reads a log. The only error is a *limit.Exceeded. A file that is no log has no Applies.
// It does not copy the text, unless that is UTF-16.
func Read(text []byte, budget *limit.Budget) (*Log, error) {
	if err := budget.DocumentBytes.Check(int64(len(text))); err != nil {
		return nil, err
	}
	if bytes.HasPrefix(text, []byte{0xFF, 0xFE}) || bytes.HasPrefix(text, []byte{0xFE, 0xFF}) {
		text = source.Decode(text)
	}
	r := &reader{current: map[string]*run{}}
	memory, paidFor := budget.NewMemory(), 0
	if err := memory.Add(int64(len(text))); err != nil {
		return nil, err
	}
	for number, line := range numberedLines(bytes.TrimPrefix(text, []byte("\uFEFF"))) {
		r.line = number
		// A carriage return alone starts the line again, as in GitLab's section markers.
		for part := range bytes.SplitSeq(bytes.TrimRight(line, "\r\n"), []byte("\r")) {
			r.read(part)
			// An instance is counted once for itself, and once for each of its two steps.
			if err := cmp.Or(budget.Instances.Check(int64(r.entries/3)), memory.Add(int64(r.entries-paidFor)*bytesPerEntry)); err != nil {
				return nil, err
			}
			paidFor = r.entries
		}
	}
	log := new(r.log)
	summaries := map[string]bool{}
	for _, run := range r.runs {
		run.finish()
		// Terragrunt ends by printing the errors of all its units again, with no unit's name.
		hasNewError := slices.ContainsFunc(run.Errors, func(e *Error) bool { return run.Unit != "" || !summaries[e.Summary] })
		if len(run.Objects) > 0 || hasNewError || run.HasWholePlan || run.completed {
			log.Applies = append(log.Applies, run.Apply)
		}
		for _, e := range run.Errors {
			summaries[e.Summary] = true
		}
	}
	return log, nil
}

// numberedLines yields each line with its number. Where jq or an editor has spread a message of -json output over several
// lines, it yields the message as one.
func numberedLines(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		var joined, end []byte
		number, rest := 0, text
		for line := range bytes.Lines(text) {
			number, rest = number+1, rest[len(line):]
			switch trimmed := bytes.TrimSpace(line); {
			case end != nil:
				if joined = append(joined, trimmed...); bytes.HasPrefix(line, end) {
					if end = nil; !yield(number, joined) {
						return
					}
				}
			case string(trimmed) == "{" && startsMessage(rest):
				joined, end = append(joined[:0], '{'), append(bytes.Clone(line[:bytes.IndexByte(line, '{')]), '}')
			case !yield(number, line):
				return
			}
		}
	}
}

// startsMessage reports whether a text starts with the first key of a message of -json output.
func startsMessage(text []byte) bool {
	return hasPrefix(bytes.TrimLeft(text[:min(len(text), maxPrefixBytes)], " \t"), `"@`)
}

// reader sorts the lines of a log into runs.
type reader struct {
	runs []*run
	// current holds the latest run of each Terragrunt unit. The key is "" for lines with no unit.
	current map[string]*run
	log     Log
	// line is the number of the line being read, and prefix is what stands before the tool's own text on it.
	line   int
	prefix prefix
	// learnt holds the prefixes of unknown form that the lines of steps have had.
	learnt [][]byte
	// entries counts the runs, objects, steps and errors so far, which bounds the memory.
	entries int
	// uncolored is reused for each line that has colours.
	uncolored []byte
}

func (r *reader) read(line []byte) {
	if hasColors(line) {
		r.uncolored = appendUncolored(r.uncolored[:0], line)
		line = r.uncolored
	}
	if bytes.Contains(line, []byte("\u00A0")) { // A web page has these in place of spaces.
		line = bytes.ReplaceAll(line, []byte("\u00A0"), []byte(" "))
	}
	line = bytes.TrimRight(line, " \t")
	if start := bytes.Index(line, []byte(`{"`)); start >= 0 {
		message := bytes.TrimRight(line[start:], ",] ") // It may be an element of a list.
		r.prefix, _ = splitPrefix(line[:start])
		// A message that is cut short is skipped.
		if message[len(message)-1] == '}' && r.readJSON(message) || hasPrefix(message, `{"@level"`) {
			return
		}
	}
	var body []byte
	r.prefix, body = splitPrefix(line)
	r.readPlain(r.cutLearnt(body))
}

// release records a line that names the tool, such as "Terraform v1.5.7". It does nothing for any other text.
func (r *reader) release(text []byte) {
	name, version, _ := bytes.Cut(text, []byte(" "))
	engine := map[string]wire.Engine{"Terraform": wire.Terraform, "OpenTofu": wire.OpenTofu}[string(name)]
	version = bytes.TrimPrefix(version, []byte("v"))
	parts := bytes.Split(version, []byte("."))
	isNumber := func(part []byte) bool { return allDigits(part) && len(part) <= 3 }
	if engine != "" && len(parts) == 3 && string(parts[0]) == "1" && isNumber(parts[1]) && isNumber(parts[2]) {
		r.log.Engine, r.log.Version = engine, string(version)
	}
}

// run returns the run that the current line belongs to.
func (r *reader) run() *run {
	if run := r.current[string(r.prefix.unit)]; run != nil {
		return run
	}
	return r.newRun()
}

// openRun returns the run of the current line's unit, or nil. Some wrappers name the unit only on standard output,
// so a line with no unit belongs to the only unit that there is.
func (r *reader) openRun() *run {
	if len(r.prefix.unit) == 0 && len(r.current) == 1 {
		return r.runs[len(r.runs)-1]
	}
	return r.current[string(r.prefix.unit)]
}

func (r *reader) newRun() *run {
	unit := string(r.prefix.unit)
	next := &run{Apply: &Apply{Line: r.line, Unit: unit, objects: map[string]*Object{}}, reader: r}
	r.entries += entriesPerRun
	r.current[unit], r.runs = next, append(r.runs, next)
	return next
}

// entriesPerRun is what a run costs in memory, in objects.
const entriesPerRun = 4

// planningRun returns the run for a line that only planning prints. That is a new run if the last is past its plan.
func (r *reader) planningRun() *run {
	run := r.run()
	if run.planEnded || run.completed || len(run.Errors) > 0 || run.applying {
		return r.newRun()
	}
	return run
}
