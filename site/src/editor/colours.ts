import { tags } from "@lezer/highlight";

/** The kinds of token, in the editor and in the docs. Each has a colour --code-NAME in tokens.css. */
export const tokenKinds = [
  { name: "keyword", tag: [tags.keyword, tags.typeName, tags.definitionKeyword] },
  { name: "string", tag: [tags.string, tags.special(tags.string)] },
  { name: "literal", tag: [tags.number, tags.bool, tags.null] },
  { name: "name", tag: [tags.function(tags.variableName), tags.labelName] },
  { name: "comment", tag: [tags.comment] },
];
