/** What goes to and comes from the layout worker: sizes and positions, and none of the user's text. */

export interface Size {
  width: number;
  height: number;
}

export interface Shape {
  /** The space on screen, which decides whether the graph runs across or down. */
  room: Size;
  /** Forces a top-to-bottom layout, so that two graphs side by side run the same way. */
  downward?: boolean;
  nodes: { width: number; height: number; group: number }[];
  /** Parents come first. `group` and `parent` are indexes here, or -1. */
  groups: { labelWidth: number; parent: number }[];
  links: { from: number; to: number }[];
}

export interface Box extends Size {
  x: number;
  y: number;
}

/** Each list has the same order as the matching list of the Shape. */
export interface Geometry extends Size {
  nodes: Box[];
  groups: Box[];
  /** SVG path data. */
  links: { line: string; head: string }[];
}

export type LayoutReply = { geometry: Geometry } | { error: string };
