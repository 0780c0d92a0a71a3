/** What the results and the graph need of a plan, whether an engine or a saved report answers. */
import type { Explanation, Order, Question, Result, View, ViewOptions } from "plangraph";

export interface Plan {
  /** The result in the real order. */
  readonly result: Result;
  /** False when only fixed views exist: no safe order, no focus, and groups that open all at once. */
  readonly live: boolean;
  inOrder(order: Order): Promise<Result>;
  view(order: Order, options: ViewOptions): Promise<View>;
  /** Says whether there is a view with the group open, and one with it closed. */
  canToggle(group: string, options: ViewOptions): boolean;
  why(order: Order, question: Question): Promise<Explanation>;
}
