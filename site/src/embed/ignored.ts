/** Finds the markup of a <plan-graph> that its author may well take for an input, and that is not read as one. */

export const fileElements = "pre, script[type='text/plain']";

const unknownOfEmbed =
  /^((tf)?var(s|iables|-files?)?|workspace|targets|excludes|after|root|log|facts|data-(src|before|state|plan|engine|destroy|target|exclude|replace))$/;
const unknownOfChild = /^(before|file|(data-)?(src|path|filename|state|plan|log|(tf)?vars?|variables|var-file))$/;

/** Says whether the page's styles end a line after a tag, where the text has no line break. */
function breaksLine(tag: Element): boolean {
  const next = tag.nextSibling?.textContent ?? "\n";
  const isBlock = /^(block|flex|grid|table)/.test(getComputedStyle(tag).display);
  return isBlock && !tag.textContent.endsWith("\n") && !next.startsWith("\n");
}

/** Says whether a tag only wraps or colours the text of a file. The browser may have taken any other out of a string. */
function isDecoration(tag: Element): boolean {
  const isToken = tag.localName === "span" && tag.hasAttributes() && !breaksLine(tag);
  return tag.matches(fileElements) || tag.querySelector(fileElements) !== null || tag.matches("pre > code") || isToken;
}

function unknownAttributes(tag: Element, pattern: RegExp): string[] {
  return tag.getAttributeNames().flatMap((name) => (pattern.test(name) ? `the unknown attribute ${name}` : []));
}

/** Names an attribute that is read, but not as it was written. A switch takes any value but false for true. */
function misreadAttributes(element: Element): string[] {
  const written = (name: string) => element.getAttribute(name) ?? "";
  const switches = ["destroy", "refresh"].filter((name) => !["", "true", "false", name].includes(written(name)));
  const documents = ["state", "plan"].filter((name) => /\S\s+\S/.test(written(name)));
  return [
    ...switches.map((name) => `the value of ${name}, which is not true or false`),
    ...documents.map((name) => `all but the first ${name}`),
  ];
}

/** Says whether the browser took a comment, or <?xml ?>, out of a file's text. The markers that frameworks leave have no words. */
function hasCommentInText(parent: Element): boolean {
  const isText = (node: Node | null) => node instanceof Text && node.data.trim() !== "";
  return [...parent.childNodes].some(
    (node) =>
      node instanceof Comment && /\w/.test(node.data) && (isText(node.previousSibling) || isText(node.nextSibling)),
  );
}

/** Lists it in words. */
export function ignoredMarkup(element: HTMLElement): string[] {
  const children = [...element.querySelectorAll("*")];
  const comments = [element, ...children].some(hasCommentInText) ? ["an HTML comment in the text"] : [];
  const ofChildren = children.flatMap((tag) =>
    isDecoration(tag) ? unknownAttributes(tag, unknownOfChild) : `the tag <${tag.localName}>`,
  );
  return [
    ...new Set([
      ...unknownAttributes(element, unknownOfEmbed),
      ...misreadAttributes(element),
      ...ofChildren,
      ...comments,
    ]),
  ];
}
