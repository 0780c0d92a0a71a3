/** Matches a word, with any dots and instance keys that continue it, as in a.b[0].c. */
const word = /((?:[\p{L}\p{N}_-]|[.=](?=[\p{L}_])|\[(?:"(?:[^"\\]|\\.){0,500}"|[\w.]{1,100}|\*)\])+)/u;
const looksLikeCode = /[._[]|^-\p{L}/u;

/** A sentence of the engine's, with its addresses, arguments and flags set as code. */
export function Prose({ text = "" }: { text: string | undefined }) {
  const parts = text.split(word);
  return (
    <>{parts.map((part, index) => (index % 2 && looksLikeCode.test(part) ? <code key={index}>{part}</code> : part))}</>
  );
}
