openapi: 3.0.3
info:
  title: plangraph
  version: 0.1.0
  description: |
    What a Terraform or OpenTofu apply will do, in what order, and where that order will fail.
    `plangraph serve` and the Cloudflare Worker both serve this API. Neither logs or keeps a request's body.
    A later release may add members to any response.
  license:
    name: MIT
security:
  - {}
  - token: []

paths:
  /v1/plan:
    post:
      operationId: plan
      summary: Plan a change
      parameters:
        - name: format
          in: query
          schema: { type: string, enum: [json, text, dot, mermaid, markdown, sarif, gitlab], default: json }
        - name: focus
          in: query
          description: For dot and mermaid, keeps one step or address, with what it waits for and holds up.
          schema: { type: string }
        - name: collapse
          in: query
          description: For dot and mermaid, the modules or resources to draw as one node.
          schema: { type: array, items: { type: string } }
        - $ref: "#/components/parameters/graph"
        - $ref: "#/components/parameters/assumptions"
      requestBody: { $ref: "#/components/requestBodies/Request" }
      responses:
        "200":
          description: The result, also for a configuration with errors or a cycle.
          headers: &gate
            Plangraph-Gate:
              description: The status of the gate, when the request's options have fail_on_destroy or fail_on_unseen.
              schema: { $ref: "#/components/schemas/GateStatus" }
          content: &result
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Result"
                  - $ref: "#/components/schemas/RepositoryResult"
                  - description: With format=gitlab, a code quality report.
                    type: array
                    items: { type: object }
            text/plain: {}
            text/vnd.graphviz: {}
            text/vnd.mermaid: {}
            text/markdown: {}
            application/sarif+json: {}
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Limit" }
        "500": { $ref: "#/components/responses/Internal" }
        "503": { $ref: "#/components/responses/Busy" }

  /v1/check:
    post:
      operationId: check
      summary: Report what a change destroys, what is unseen, and the findings
      parameters:
        - name: format
          in: query
          schema: { type: string, enum: [json, text, dot, mermaid, markdown, sarif, gitlab], default: json }
        - $ref: "#/components/parameters/assumptions"
      requestBody: { $ref: "#/components/requestBodies/Request" }
      responses:
        "200":
          description: The result, also when the gate fails. Only text and markdown differ from those of /v1/plan.
          headers: *gate
          content: *result
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Limit" }
        "500": { $ref: "#/components/responses/Internal" }
        "503": { $ref: "#/components/responses/Busy" }

  /v1/why:
    post:
      operationId: why
      summary: Explain one change, or the order of two steps
      parameters:
        - name: a
          in: query
          required: true
          description: A step's id, or the address of an instance, a resource or a module.
          schema: { type: string }
        - name: b
          in: query
          description: Another, to ask what orders the two.
          schema: { type: string }
        - name: format
          in: query
          schema: { type: string, enum: [json, text], default: json }
        - $ref: "#/components/parameters/graph"
      requestBody: { $ref: "#/components/requestBodies/Request" }
      responses:
        "200":
          description: The answer.
          content:
            application/json: { schema: { $ref: "#/components/schemas/Explanation" } }
            text/plain: {}
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "413": { $ref: "#/components/responses/TooLarge" }
        "422": { $ref: "#/components/responses/Limit" }
        "500": { $ref: "#/components/responses/Internal" }
        "503": { $ref: "#/components/responses/Busy" }

  /v1/version:
    get:
      operationId: version
      summary: The version of the module
      responses:
        "200":
          description: The release, and the versions of its protocol and its result.
          content:
            application/json:
              schema:
                type: object
                required: [version, protocol, format_version]
                properties:
                  version: { type: string }
                  protocol: { type: integer }
                  format_version: { type: string }
        "400": { $ref: "#/components/responses/BadRequest" }
        "401": { $ref: "#/components/responses/Unauthorized" }
        "500": { $ref: "#/components/responses/Internal" }
        "503": { $ref: "#/components/responses/Busy" }

  /healthz:
    get:
      operationId: health
      summary: Whether the server is up
      security: []
      responses:
        "200":
          description: It is. This route does not wait in the queue.
          content:
            application/json:
              schema:
                type: object
                required: [status]
                properties:
                  status: { type: string, enum: [ok] }

components:
  securitySchemes:
    token:
      type: http
      scheme: bearer
      description: Required only when the server has PLANGRAPH_TOKEN set.

  parameters:
    graph:
      name: graph
      in: query
      description: The order to draw or to ask about.
      schema: { type: string, enum: [apply, refresh], default: apply }
    assumptions:
      name: assumptions
      in: query
      description: For text and markdown, lists every assumption, and not only those that bear on the change.
      schema: { type: string, enum: [all] }

  requestBodies:
    Request:
      required: true
      content:
        application/json: { schema: { $ref: "#/components/schemas/Request" } }

  responses:
    BadRequest:
      description: A malformed request, or a question about something that is not in the plan.
      content: &error
        application/json: { schema: { $ref: "#/components/schemas/Error" } }
    Unauthorized:
      description: The bearer token is missing or wrong.
      headers:
        WWW-Authenticate: { required: true, schema: { type: string } }
      content: *error
    TooLarge:
      description: The body is over the server's limit.
      content: *error
    Limit:
      description: |
        A limit is exhausted. When it is one of the engine's and a plan was asked for as JSON, the members of the
        partial Result stand beside `error`, and one diagnostic has an id that starts with `limit-`.
      content: *error
    Internal:
      description: A bug in plangraph.
      content: *error
    Busy:
      description: The queue is full. Only the Go server has one.
      headers:
        Retry-After: { required: true, description: Seconds., schema: { type: integer } }
      content: *error

  schemas:
    Error:
      type: object
      required: [error]
      properties:
        error:
          type: object
          required: [code, message]
          properties:
            code:
              type: string
              enum: [bad_request, unauthorized, not_found, method_not_allowed, too_large, limit, internal, busy]
            message: { type: string, minLength: 1 }
        diagnostics: { type: array, items: { $ref: "#/components/schemas/Diagnostic" } }

    Content:
      description: The bytes of a file.
      oneOf:
        - type: string
        - type: object
          required: [base64]
          properties:
            base64: { type: string, format: byte }
    Document:
      description: The bytes of a file, as for Content, or the JSON object that it holds.
      anyOf:
        - $ref: "#/components/schemas/Content"
        - type: object
    Files:
      description: Content by relative, slash-separated path.
      type: object
      additionalProperties: { $ref: "#/components/schemas/Content" }
    Strings: { type: array, items: { type: string } }

    Request:
      description: One of files, state, plan and log is required.
      type: object
      additionalProperties: false
      properties:
        files: { $ref: "#/components/schemas/Files" }
        root: { type: string, default: ".", description: The root module's folder among files. }
        before: { $ref: "#/components/schemas/Files" }
        before_root: { type: string, description: The root module's folder among before. The default is root. }
        state: { $ref: "#/components/schemas/Document" }
        plan: { $ref: "#/components/schemas/Document" }
        log: { $ref: "#/components/schemas/Content" }
        durations: { type: array, items: { $ref: "#/components/schemas/Content" }, description: Logs of earlier applies. }
        rollout: { $ref: "#/components/schemas/Rollout" }
        answers: { type: array, items: { $ref: "#/components/schemas/Answer" } }
        options: { $ref: "#/components/schemas/Options" }
        repository: { $ref: "#/components/schemas/Repository" }
    Repository:
      description: Asks for a plan of every root module in or below root. The answer is then a RepositoryResult.
      type: object
      additionalProperties: false
      properties:
        changed: { $ref: "#/components/schemas/Strings" }
        symlinks: { type: object, additionalProperties: { type: string } }
    Options:
      type: object
      additionalProperties: false
      properties:
        engine: { type: string, enum: [terraform, opentofu] }
        engine_version: { type: string }
        order: { type: string, enum: [real, safe] }
        destroy: { type: boolean }
        refresh: { type: boolean, default: true }
        targets: { $ref: "#/components/schemas/Strings" }
        excludes: { $ref: "#/components/schemas/Strings" }
        replace: { $ref: "#/components/schemas/Strings" }
        workspace: { type: string }
        parallelism: { type: integer, minimum: 0, description: "The apply's -parallelism, for log and durations." }
        log_apply: { type: integer, minimum: 0, description: Chooses among the applies in the log. }
        env_vars: { type: object, additionalProperties: { type: string }, description: TF_VAR_ values by variable name. }
        var_flags: { type: array, items: { $ref: "#/components/schemas/VarFlag" } }
        variables: { $ref: "#/components/schemas/Document" }
        before_var_flags: { type: array, items: { $ref: "#/components/schemas/VarFlag" } }
        modules: { type: object, additionalProperties: { type: string }, description: "Folders by SOURCE or SOURCE@VERSION, relative to the root module." }
        ask_for_remote: { type: boolean, description: Makes a need of each remote module that is not at hand. }
        data: { $ref: "#/components/schemas/Document" }
        facts: { type: array, items: { $ref: "#/components/schemas/Document" } }
        terragrunt:
          type: object
          description: Settings for a root that is a Terragrunt unit.
          additionalProperties: false
          properties:
            repository: { type: string, description: The folder among the files that get_repo_root() gives. }
            env: { type: object, additionalProperties: { type: string }, description: The environment variables that get_env() may read. }
            unset_env: { type: array, items: { type: string }, description: The environment variables that are known not to be set. }
            features: { type: object, additionalProperties: { type: string }, description: Overrides the defaults of feature blocks. }
        no_packs: { type: boolean, description: Plans without the provider packs. }
        fail_on_destroy: { type: array, items: { type: string }, description: Globs on the types and addresses that must not be deleted or replaced. }
        fail_on_unseen: { type: boolean, description: Fails the gate when anything is unseen. }
        names_from_root: { type: boolean, description: Names files in the result relative to the root module. }
        limits: { type: object, additionalProperties: { type: integer }, description: Lowers limits by name. }
    Rollout:
      description: Plans one stage of a fix, after the stages that are taken as applied.
      type: object
      additionalProperties: false
      properties:
        applied:
          type: array
          maxItems: 32
          items:
            type: object
            properties:
              files: { $ref: "#/components/schemas/Files" }
              flags: { $ref: "#/components/schemas/ApplyFlags" }
        logged_files: { $ref: "#/components/schemas/Files" }
        flags: { $ref: "#/components/schemas/ApplyFlags" }
    ApplyFlags:
      type: object
      additionalProperties: false
      properties:
        destroy: { type: boolean }
        refresh_only: { type: boolean }
        skip_refresh: { type: boolean }
        targets: { $ref: "#/components/schemas/Strings" }
        excludes: { $ref: "#/components/schemas/Strings" }
        replace: { $ref: "#/components/schemas/Strings" }
    VarFlag:
      description: One -var (var is NAME=VALUE) or -var-file (file, with content unless it is among the files).
      type: object
      properties:
        var: { type: string }
        file: { type: string }
        content: { $ref: "#/components/schemas/Content" }
    Need:
      description: A path or a remote module that evaluation reached and the request lacked.
      type: object
      required: [path, kind]
      properties:
        path: { type: string }
        kind: { type: string, enum: [file, module, listing, remote] }
        side: { type: string }
        pattern: { type: string }
        source: { type: string }
        version: { type: string }
    Answer:
      description: Settles a need without adding a file.
      allOf:
        - $ref: "#/components/schemas/Need"
        - type: object
          properties:
            missing: { type: boolean }
            ignored: { type: boolean }
            refused: { type: string }
            entries: { $ref: "#/components/schemas/Strings" }
            package:
              description: Where the host put a remote module's package.
              type: object
              required: [folder]
              properties:
                folder: { type: string }
                subfolder: { type: string }
                version: { type: string }

    Result:
      description: The main members are here. docs/reference/result.md describes them all.
      allOf:
        - $ref: "#/components/schemas/Graph"
        - type: object
          required: [format_version, outcome, changes, unseen, refresh, cycles, findings, assumptions, needs, diagnostics]
          properties:
            format_version: { type: string }
            outcome: { $ref: "#/components/schemas/Outcome" }
            changes: { type: array, items: { $ref: "#/components/schemas/Change" } }
            unseen: { type: array, items: { type: object, required: [address, action, causes, remedy] } }
            refresh: { $ref: "#/components/schemas/Graph" }
            cycles: { type: array, items: { type: object, required: [graph, addresses, hops] } }
            findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
            assumptions: { type: array, items: { type: object, required: [kind, text, remedy, addresses, inputs] } }
            needs: { type: array, items: { $ref: "#/components/schemas/Need" } }
            diagnostics: { type: array, items: { $ref: "#/components/schemas/Diagnostic" } }
            packs: { type: array, items: { type: object, required: [source, release] } }
            terragrunt_var_files: { $ref: "#/components/schemas/Strings" }
            gate: { $ref: "#/components/schemas/Gate" }
            log: { $ref: "#/components/schemas/ApplyLog" }
            estimate: { $ref: "#/components/schemas/Estimate" }
    RepositoryResult:
      description: The plan of many roots. docs/reference/roots.md describes it.
      type: object
      required: [format_version, outcome, roots, root_edges, findings, diagnostics, needs]
      properties:
        format_version: { type: string }
        outcome: { $ref: "#/components/schemas/Outcome" }
        roots:
          type: array
          items:
            type: object
            required: [path, environment, status, wave]
            properties:
              path: { type: string }
              environment: { type: string }
              status: { type: string, enum: [added, changed, unchanged, removed] }
              previous_path: { type: string }
              shares_state: { type: boolean }
              var_files: { $ref: "#/components/schemas/Strings" }
              workspace: { type: string }
              engine: { type: string, enum: [terraform, opentofu] }
              engine_version: { type: string }
              wave: { type: integer, minimum: 0 }
              changed_outputs: { $ref: "#/components/schemas/Strings" }
              unmanaged: { $ref: "#/components/schemas/Strings" }
              result: { $ref: "#/components/schemas/Result" }
        unread_changes: { $ref: "#/components/schemas/Strings" }
        root_edges:
          type: array
          items:
            type: object
            required: [before, after, reason]
            properties:
              before: { type: string }
              before_environment: { type: string }
              after: { type: string }
              after_environment: { type: string }
              reason: { $ref: "#/components/schemas/Reason" }
        findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
        diagnostics: { type: array, items: { $ref: "#/components/schemas/Diagnostic" } }
        needs: { type: array, items: { $ref: "#/components/schemas/Need" } }
        gate: { $ref: "#/components/schemas/Gate" }
        fail_on: { type: string, enum: [error, warning, info, never] }
    Gate:
      description: Present when the request's options have fail_on_destroy or fail_on_unseen.
      type: object
      required: [status, reasons, destroys, unused_patterns]
      properties:
        status: { $ref: "#/components/schemas/GateStatus" }
        reasons: { $ref: "#/components/schemas/Strings" }
        destroys: { $ref: "#/components/schemas/Strings" }
        unused_patterns: { $ref: "#/components/schemas/Strings" }
    ApplyLog:
      description: Present when the request has a log. docs/reference/logs.md describes it.
      type: object
      required: [status, applies, apply, failures, half_done, contradictions]
      properties:
        status: { type: string, enum: [complete, failed, unfinished, planned] }
        applies: { type: array, items: { type: object, required: [line, status, steps] } }
        apply: { type: integer, minimum: 1 }
        alone: { type: boolean }
        failures: { type: array, items: { type: object, required: [symptom, blame, text] } }
        half_done: { type: array, items: { type: object, required: [address, kind, text] } }
        second_apply: { type: object, required: [outcome, text] }
        contradictions: { type: array, items: { type: object, required: [before, after, reason] } }
        time: { $ref: "#/components/schemas/Time" }
    Estimate:
      description: Present when the request has durations, and no log of an apply.
      type: object
      required: [unmeasured, absences]
      properties:
        time: { $ref: "#/components/schemas/Time" }
        unmeasured: { $ref: "#/components/schemas/Strings" }
        absences: { type: array, items: { type: object, required: [address, seconds] } }
    Time:
      type: object
      required: [seconds, critical_seconds, parallelism, slot_wait_seconds, replays, savings]
      properties:
        seconds: { type: number }
        critical_seconds: { type: number }
        parallelism: { type: integer }
        slot_wait_seconds: { type: number }
        replays: { type: array, items: { type: object, required: [parallelism, seconds] } }
        savings: { type: array, items: { type: object, required: [kind, seconds, title, note] } }
    GateStatus: { type: string, enum: [passed, failed, undecided] }
    Note:
      type: object
      required: [text]
      properties:
        text: { type: string }
        range: { $ref: "#/components/schemas/Range" }
    Outcome: { type: string, enum: [ok, cycle, error] }
    Severity: { type: string, enum: [error, warning, info] }
    Change:
      type: object
      required: [address, action]
      properties:
        address: { type: string }
        action: { type: string, enum: [no-op, create, update, replace, replace-create-first, delete, read, forget] }
        deposed: { type: string }
        possible: { type: boolean }
        may_replace: { type: boolean }
        decided_by: { type: array, items: { type: object, required: [kind, name] } }
        holds_data: { type: boolean }
        allowed: { $ref: "#/components/schemas/Note" }
        range: { $ref: "#/components/schemas/Range" }
        edited_at: { $ref: "#/components/schemas/Range" }
    Graph:
      type: object
      required: [steps, joins, edges, critical_path]
      properties:
        steps:
          type: array
          items:
            type: object
            required: [id, op, address, wave]
            properties:
              id: { type: string }
              op: { type: string, enum: [create, update, destroy, read, forget, refresh, unlink, module] }
              address: { type: string }
              wave: { type: integer, minimum: 0 }
              status: { type: string, enum: [done, failed, running, blocked, not-started] }
              seconds: { type: number }
              blocked_by: { type: string }
              unlogged: { type: boolean }
              timing: { type: object, required: [start, end] }
        joins: { type: array, items: { type: object, required: [id], properties: { id: { type: string } } } }
        edges:
          type: array
          items:
            type: object
            required: [before, after, reason]
            properties:
              before: { type: string }
              after: { type: string }
              reason: { $ref: "#/components/schemas/Reason" }
        critical_path: { $ref: "#/components/schemas/Strings" }
        unavoided: { $ref: "#/components/schemas/Strings" }
    Reason:
      type: object
      required: [rule, text]
      properties:
        rule: { type: string }
        text: { type: string }
        range: { $ref: "#/components/schemas/Range" }
    Finding:
      type: object
      required: [id, rule, severity, summary, detail, addresses, fixes]
      properties:
        id: { type: string }
        rule: { type: string }
        severity: { $ref: "#/components/schemas/Severity" }
        summary: { type: string }
        detail: { type: string }
        addresses: { $ref: "#/components/schemas/Strings" }
        confirmed: { type: boolean }
        facts: { type: string }
        fixes: { type: array, items: { type: object, required: [kind, title, verified, stages] } }
        edited_at: { $ref: "#/components/schemas/Range" }
    Diagnostic:
      type: object
      required: [id, severity, summary, detail]
      properties:
        id: { type: string }
        severity: { $ref: "#/components/schemas/Severity" }
        summary: { type: string }
        detail: { type: string }
        range: { $ref: "#/components/schemas/Range" }
        finding: { type: string, description: The id of the finding that explains it. }
        edited_at: { $ref: "#/components/schemas/Range" }
    Range:
      type: object
      required: [filename, start, end]
      properties:
        filename: { type: string }
        start: { $ref: "#/components/schemas/Position" }
        end: { $ref: "#/components/schemas/Position" }
    Position:
      type: object
      required: [line, column, byte]
      properties:
        line: { type: integer }
        column: { type: integer }
        byte: { type: integer }

    Explanation:
      type: object
      required: [format_version, outcome, text, chains, changes, waits_for, holds_up]
      properties:
        format_version: { type: string }
        outcome: { $ref: "#/components/schemas/Outcome" }
        text: { type: string }
        relation: { type: string, enum: [a-before-b, b-before-a, both, unordered] }
        chains: { type: array, items: { $ref: "#/components/schemas/Links" } }
        changes: { type: array, items: { $ref: "#/components/schemas/Change" } }
        waits_for: { $ref: "#/components/schemas/Links" }
        holds_up: { $ref: "#/components/schemas/Links" }
        lead_up: { $ref: "#/components/schemas/Strings" }
    Links:
      type: array
      items:
        type: object
        required: [before, after, reasons]
        properties:
          before: { type: string }
          after: { type: string }
          reasons: { type: array, items: { $ref: "#/components/schemas/Reason" } }
