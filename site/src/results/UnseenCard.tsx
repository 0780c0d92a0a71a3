/** A part of the change that the engine could not look into: what differs, and how to let it look. */
import type { Action, Unseen } from "plangraph";
import type { Explorer } from "../plan/explorer.ts";
import { Some } from "../ui/controls.tsx";
import { Prose } from "../ui/Prose.tsx";
import { Place, SeverityIcon } from "./parts.tsx";

const fates: Partial<Record<Action, string>> = { create: "is new", delete: "is destroyed" };

export function UnseenCard({ explorer, unseen }: { explorer: Explorer; unseen: Unseen }) {
  return (
    <article class="card unseen warning">
      <SeverityIcon severity="warning" />
      <h3>
        <code>{unseen.address}</code> {fates[unseen.action] ?? "may change"}, and could not be looked into
      </h3>
      <Some items={unseen.causes} first={5}>
        {({ text, range }) => (
          <>
            <Prose text={text} /> <Place explorer={explorer} range={range ?? unseen.range} />
          </>
        )}
      </Some>
      <p class="detail">
        <Prose text={unseen.remedy} />
      </p>
    </article>
  );
}
