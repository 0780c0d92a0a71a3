import sections from "site:gallery";
import { Dialog } from "../ui/Dialog.tsx";
import type { Example } from "./gallery.ts";

export function GalleryDialog({ onOpen, onClose }: { onOpen(example: Example): void; onClose(): void }) {
  return (
    <Dialog title="Examples" wide onClose={onClose}>
      {sections.map(({ title, examples }) => (
        <section key={title}>
          <h3 class="heading">{title}</h3>
          <div class="gallery">
            {examples.map((example) => (
              <button key={example.id} type="button" onClick={() => onOpen(example)}>
                <b>{example.title}</b>
                <span>{example.about}</span>
                <span class="badge">{example.rule ?? example.shows ?? "no hazards"}</span>
              </button>
            ))}
          </div>
        </section>
      ))}
    </Dialog>
  );
}
