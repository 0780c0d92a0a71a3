import { useLayoutEffect, useRef, useState } from "preact/hooks";

interface Props {
  label: string;
  /** A "vertical" handle is between two columns. */
  orientation: "vertical" | "horizontal";
  /** The first pane's share in percent, until the user sets another. The parent's grid reads it as --split. */
  share: number;
}

/** A handle that resizes its parent's two panes, by pointer or arrow keys. */
export function Splitter({ label, orientation, share: given }: Props) {
  const handle = useRef<HTMLHRElement>(null);
  const [chosen, setChosen] = useState<number>();
  const share = chosen ?? given;
  const resize = (percent: number) => setChosen(Math.min(85, Math.max(15, Math.round(percent))));
  useLayoutEffect(() => handle.current?.parentElement?.style.setProperty("--split", `${share}%`), [share]);

  return (
    <hr
      ref={handle}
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
          100 * (orientation === "vertical" ? (clientX - room.left) / room.width : (clientY - room.top) / room.height),
        );
      }}
      onKeyDown={({ key }) => {
        const step = { ArrowLeft: -4, ArrowUp: -4, ArrowRight: 4, ArrowDown: 4 }[key];
        if (step) resize(share + step);
      }}
    />
  );
}
