/** What no verdict covers, whatever the inputs are. */
export function NotChecked() {
  return (
    <>
      <h3 class="heading">Not checked</h3>
      <p class="muted not-checked">
        Whether a provider or its API accepts these values and steps, or a name from another of its releases; whether{" "}
        <code>init</code> accepts the backend's arguments, the test files and the installed releases, and reaches its
        providers and backend; what provisioners and hooks do; values that only the apply gives or only a state has,
        such as ids, and expressions that fail on them; changes made by hand; a new result of a data source, even of one
        that looks up another root's object by its name; and hazards that a <code>plangraph:ignore</code> comment
        silences.
      </p>
    </>
  );
}
