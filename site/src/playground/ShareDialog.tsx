import { CopyButton } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import type { Share } from "../workspace/share.ts";

export function ShareDialog({ share: { fragment, leftOut }, onClose }: { share: Share; onClose(): void }) {
  const link = new URL(fragment, location.href).href;
  return (
    <Dialog title="Share a link" onClose={onClose}>
      <div class="row unbroken">
        <input
          class="grow"
          aria-label="Link"
          readOnly
          autofocus
          value={link}
          onFocus={(event) => event.currentTarget.select()}
        />
        <CopyButton text={link} label="Copy the link" />
      </div>
      <p>
        The link holds the options and the configuration as written, defaults and literals included. It is stored on no
        server.
      </p>
      {leftOut.length === 0 ? (
        <p class="muted">Nothing was left out. A link never holds your state, plan or variable values.</p>
      ) : (
        <>
          <h3>Left out, so its reader may see a different plan</h3>
          <ul class="bullets">
            {leftOut.map((entry) => (
              <li key={entry}>{entry}</li>
            ))}
          </ul>
        </>
      )}
    </Dialog>
  );
}
