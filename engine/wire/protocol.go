package wire

// Protocol is the version of Call and Reply.
const Protocol = 1

// Operation is what a Call asks for.
type Operation string

// The operations.
const (
	// CallPlan gives a Result, or another rendering of it.
	CallPlan Operation = "plan"
	// CallCheck renders the findings of a Result. Its JSON is that of CallPlan.
	CallCheck Operation = "check"
	// CallFix renders the fixes of a Result. Its JSON is that of CallPlan.
	CallFix Operation = "fix"
	// CallWhy gives an Explanation, as JSON or text.
	CallWhy Operation = "why"
	// CallView gives a View.
	CallView Operation = "view"
	// CallViewGraph gives a View of Call.Graph. It needs no request.
	CallViewGraph Operation = "view-graph"
	// CallPlayback gives a Playback.
	CallPlayback Operation = "playback"
	// CallSymbols gives the list of every Symbol in the request's files.
	CallSymbols Operation = "symbols"
	// CallSchema gives the Schema that Call.Schema asks for.
	CallSchema Operation = "schema"
	// CallPacks supplies Call.Packs for the rest of the session, and gives their number. The first such call, which may have
	// no packs, also says that the host supplies them. Only after it can a Reply ask for Packs.
	CallPacks Operation = "packs"
	// CallInit gives a draft of the settings file for the roots of a request that has a Repository.
	CallInit Operation = "init"
	// CallFormat gives Call.Text in the canonical layout.
	CallFormat Operation = "format"
	// CallVersion gives {"version", "protocol", "format_version"}.
	CallVersion Operation = "version"
)

// Format is an output format. The function engine.Formats lists those of each operation.
type Format string

// The formats.
const (
	JSON     Format = "json"
	Text     Format = "text"
	DOT      Format = "dot"
	Mermaid  Format = "mermaid"
	Markdown Format = "markdown"
	SARIF    Format = "sarif"
	// GitLab is the code quality report of GitLab CI.
	GitLab Format = "gitlab"
)

// Call is one message to the engine.
type Call struct {
	Protocol int       `json:"protocol"`
	Op       Operation `json:"op"`
	// Request may be absent after a call with Keep: the operation then uses the kept result.
	Request *Request `json:"request,omitempty"`
	// Keep keeps parsed files, and the result for each Order, for later calls.
	// A call with a request and without Keep leaves nothing behind.
	Keep bool `json:"keep,omitempty"`
	// SameFiles and SameBefore name files that Request leaves out, because they are as the kept request has them.
	SameFiles  []string `json:"same_files,omitempty"`
	SameBefore []string `json:"same_before,omitempty"`
	// Gather says that the host will supply needs and ask again. While the Request has any, the reply has them and no body.
	Gather bool `json:"gather,omitempty"`
	// DeferFixes lets a kept result go without its fixes for now, if they would take long to find. The reply then has
	// FixesDeferred. The next plan, check or fix of that result without DeferFixes has them.
	DeferFixes bool `json:"defer_fixes,omitempty"`
	// Order picks the kept result when there is no Request. The default is the real order.
	Order Order `json:"order,omitempty"`
	// Root picks one root of a request that has a Repository. The operation then works as it does on that root alone.
	Root *RootID `json:"root,omitempty"`
	// Format defaults to JSON, or to Text for CallFormat.
	Format Format `json:"format,omitempty"`
	// Color allows terminal escapes in text.
	Color bool `json:"color,omitempty"`
	// AllAssumptions lists every assumption in text and Markdown, and not only those that bear on the change.
	AllAssumptions bool            `json:"all_assumptions,omitempty"`
	Question       Question        `json:"question,omitzero"`
	View           ViewOptions     `json:"view,omitzero"`
	Playback       PlaybackOptions `json:"playback,omitzero"`
	Schema         SchemaQuery     `json:"schema,omitzero"`
	// Packs is the input of CallPacks: provider packs by file name. Empty content says that the host cannot get that pack.
	Packs map[string]Content `json:"packs,omitempty"`
	// Graph is the input of CallViewGraph: a graph from an earlier result, such as that of a fix's stage.
	Graph *Graph `json:"graph,omitempty"`
	// Text is the input of CallFormat.
	Text string `json:"text,omitempty"`
	// Limits are set by the host, such as a server. Where the request sets a limit too, the lower one applies.
	Limits Limits `json:"limits,omitzero"`
	// RaisedLimits take the place of the engine's own, where they are higher. They are for a host that trusts its input.
	// Limits, and those of the request, can still lower them.
	RaisedLimits Limits `json:"raised_limits,omitzero"`
	// RepositoryPath is put before each file name in SARIF and GitLab, which want paths from the repository's top.
	// With Options.NamesFromRoot it is the root module's folder.
	RepositoryPath string `json:"repository_path,omitempty"`
	// Symlinks maps such a path, if it goes through a symbolic link, to the file that it leads to. SARIF names that file,
	// because a pull request shows its lines.
	Symlinks map[string]string `json:"symlinks,omitempty"`
}

// Status says whether a call was answered.
type Status string

// The statuses.
const (
	// StatusOK comes with a body, also for a configuration that has errors.
	StatusOK Status = "ok"
	// StatusBadRequest is a malformed call, or a question about something that is not in the plan.
	StatusBadRequest Status = "bad_request"
	// StatusLimit comes with a body whose diagnostics name the exhausted limit.
	StatusLimit Status = "limit"
	// StatusInternal is a bug in the engine.
	StatusInternal Status = "internal"
)

// Reply answers a Call. As bytes it is one line of JSON, then the body.
type Reply struct {
	Protocol int    `json:"protocol"`
	Status   Status `json:"status"`
	// Message names the cause of a status other than ok.
	Message   string `json:"message,omitempty"`
	MediaType string `json:"media_type,omitempty"`
	// Outcome and Needs are copied from the result, so that a host can act on them without parsing the body.
	Outcome Outcome `json:"outcome,omitempty"`
	Needs   []Need  `json:"needs,omitempty"`
	// Packs names the provider packs that the call must have first. The reply then has nothing else.
	// The host supplies them with CallPacks, and sends the same call again.
	Packs []string `json:"packs,omitempty"`
	// FixesDeferred says that each finding in the body lacks its fixes. See Call.DeferFixes.
	FixesDeferred bool `json:"fixes_deferred,omitempty"`
	// Worst is the highest severity among the findings.
	Worst Severity `json:"worst,omitempty"`
	// Warnings are about the body, and for the host to show beside it: for example, that Mermaid will refuse a diagram this large.
	Warnings []string `json:"warnings,omitempty"`
	// Gate and GateReasons are copied from Result.Gate, if there is one.
	Gate        GateStatus `json:"gate,omitempty"`
	GateReasons []string   `json:"gate_reasons,omitempty"`
	// FailOn is copied from RepositoryResult.FailOn.
	FailOn string `json:"fail_on,omitempty"`
	// Body is the same bytes in every host.
	Body []byte `json:"-"`
}
