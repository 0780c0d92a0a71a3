import { Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { IconButton, Some } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { useTask } from "../ui/use-task.ts";
import type { Label } from "../workspace/storage.ts";
import type { Playground } from "./playground.ts";

const time = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

interface Props {
  playground: Playground;
  onClose(): void;
}

function Entry({ playground, label, onClose, onDeleted }: Props & { label: Label; onDeleted(): void }) {
  const [confirming, setConfirming] = useState(false);
  const { id, title, detail, savedAt } = label;
  const isOpen = id === playground.saved.id;
  const open = () => {
    onClose();
    if (!isOpen) void playground.openSaved(id);
  };
  // The button appears under the pointer, where the second click of a double click would land.
  const remove = ({ detail: clicks }: MouseEvent) =>
    clicks <= 1 && playground.attempt(() => playground.saved.delete(id).then(onDeleted));
  return (
    <>
      <button type="button" class="quiet entry" onClick={open}>
        <b>{title}</b>
        <small>{[savedAt > 0 && time.format(savedAt), detail].filter(Boolean).join(" · ")}</small>
      </button>
      {isOpen && <span class="badge">open</span>}
      {!isOpen && !confirming && (
        <IconButton icon={Trash2} label={`Delete ${title}`} onClick={() => setConfirming(true)} />
      )}
      {confirming && (
        <button type="button" onClick={remove}>
          Delete for good
        </button>
      )}
    </>
  );
}

export function EarlierWorkDialog({ playground, onClose }: Props) {
  const [deletions, setDeletions] = useState(0);
  const { value: labels } = useTask(() => playground.saved.list(), [deletions]);
  return (
    <Dialog title="Earlier work" onClose={onClose}>
      <p class="muted">
        This browser keeps the work of every tab, and a copy from before each change that replaced or emptied a file.
        States and plans are kept too. What you typed stays until you delete it here. What you only opened may go after
        a week.
      </p>
      {labels?.length === 0 && <p>There is none yet.</p>}
      <Some class="earlier" items={labels ?? []}>
        {(label) => (
          <Entry
            key={`${label.id} ${deletions}`}
            playground={playground}
            label={label}
            onClose={onClose}
            onDeleted={() => setDeletions(deletions + 1)}
          />
        )}
      </Some>
    </Dialog>
  );
}
