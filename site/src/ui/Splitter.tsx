import { useState } from "preact/hooks";

interface Props {
  label: string;
  /** "vertical" stands between two columns. */
  orientation: "vertical" | "horizontal";
  /** The share of the first pane, in percent, which the parent's grid reads as --split. */
  initial: number;
}

/** A handle that resizes its parent's two panes, by pointer or arrow keys. */
export function Splitter({ label, orientation, initial }: Props) {
  const [share, setShare] = useState(initial);

  function resize(handle: HTMLElement, percent: number) {
    const bounded = Math.min(85, Math.max(15, Math.round(percent)));
    handle.parentElement?.style.setProperty("--split", `${bounded}%`);
    setShare(bounded);
  }

  return (
    <hr
      class="splitter"
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={share}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        const room = currentTarget.parentElement?.getBoundingClientRect();
        if (!room || !currentTarget.hasPointerCapture(pointerId)) return;
        resize(
          currentTarget,
          100 * (orientation === "vertical" ? (clientX - room.left) / room.width : (clientY - room.top) / room.height),
        );
      }}
      onKeyDown={({ currentTarget, key }) => {
        const step = { ArrowLeft: -4, ArrowUp: -4, ArrowRight: 4, ArrowDown: 4 }[key];
        if (step) resize(currentTarget, share + step);
      }}
    />
  );
}
