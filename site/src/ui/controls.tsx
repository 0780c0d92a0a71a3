/** Small controls, each built on the browser's own element for the job. */
import { Check, Copy, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  pressed?: boolean;
  onClick(): void;
}

export function IconButton({ icon: Icon, label, pressed, onClick }: IconButtonProps) {
  return (
    <button type="button" class="icon quiet" aria-label={label} title={label} aria-pressed={pressed} onClick={onClick}>
      <Icon size={16} aria-hidden />
    </button>
  );
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState<string>();
  const done = copied === text;
  const copy = () => navigator.clipboard?.writeText(text).then(() => setCopied(text));
  return <IconButton icon={done ? Check : Copy} label={done ? "Copied" : label} onClick={copy} />;
}

interface ChoiceProps<T extends string> {
  label: string;
  value: T;
  options: Partial<Record<T, ComponentChildren>>;
  look?: "segments" | "tabs";
  onChange(value: T): void;
}

/** One of a few options, as radio buttons that look like segments or tabs. */
export function Choice<T extends string>({ label, value, options, look = "segments", onChange }: ChoiceProps<T>) {
  const name = useId();
  return (
    <div class={look} role="radiogroup" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {options[option]}
        </label>
      ))}
    </div>
  );
}

interface SomeProps<T> {
  items: readonly T[];
  first?: number;
  class?: string;
  children(item: T): ComponentChildren;
}

/** A list that starts short, so that a huge plan costs the page no more than a small one. */
export function Some<T>({ items, first = 30, class: className, children }: SomeProps<T>) {
  const [count, setCount] = useState(first);
  return (
    <ul class={className}>
      {items.slice(0, count).map((item, index) => (
        <li key={index}>{children(item)}</li>
      ))}
      {items.length > count && (
        <li>
          <button type="button" class="text" onClick={() => setCount(count + 200)}>
            {(items.length - count).toLocaleString("en")} more…
          </button>
        </li>
      )}
    </ul>
  );
}
