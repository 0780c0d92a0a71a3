import type { LucideIcon } from "lucide-preact";
import { useId, useRef } from "preact/hooks";

export interface MenuItem {
  label: string;
  hint?: string;
  run(): void;
}

/** A button with a list of commands under it. */
export function Menu({ icon: Icon, label, items }: { icon: LucideIcon; label: string; items: MenuItem[] }) {
  const id = useId();
  const list = useRef<HTMLDivElement>(null);

  function position({ currentTarget }: { currentTarget: HTMLElement }) {
    const { left, bottom } = currentTarget.getBoundingClientRect();
    list.current?.style.setProperty("--left", `${left}px`);
    list.current?.style.setProperty("top", `${bottom + 4}px`);
  }

  return (
    <>
      <button type="button" class="quiet" popovertarget={id} aria-label={label} onClick={position}>
        <Icon size={16} aria-hidden /> <span class="roomy">{label}</span>
      </button>
      <div ref={list} id={id} class="menu" popover="auto">
        {items.map(({ label, hint, run }, index) => (
          <button key={index} type="button" class="quiet" popovertarget={id} popovertargetaction="hide" onClick={run}>
            {label} {hint && <small>{hint}</small>}
          </button>
        ))}
      </div>
    </>
  );
}
