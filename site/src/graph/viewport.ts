/** Pan and zoom for a drawing, by mouse, touch and buttons. */
import { select } from "d3-selection";
import { type D3ZoomEvent, zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Box, Size } from "./geometry.ts";

const padding = 16;
/** Kept free at the bottom, for the legend and the zoom buttons. */
const footer = 22;
const maxFitScale = 1.1;
/** Below this scale, labels are too small to read. */
const readableScale = 0.6;

/** Gives the part of a drawing's element that a fitted graph may fill. */
export function roomIn({ clientWidth, clientHeight }: Element): Size {
  return { width: clientWidth - 2 * padding, height: clientHeight - footer - 2 * padding };
}

export class Viewport {
  readonly #svg: SVGSVGElement;
  readonly #zoom = zoom<SVGSVGElement, unknown>().scaleExtent([0.02, 3]);
  readonly #resizing = new ResizeObserver(() => this.#movedByUser || this.fit());
  #content: Box = { x: 0, y: 0, width: 0, height: 0 };
  #movedByUser = false;

  /** In a page that scrolls, the wheel needs Ctrl and touch needs two fingers, so that the page still scrolls. */
  constructor(svg: SVGSVGElement, layer: SVGGElement, inScrollingPage: boolean) {
    this.#svg = svg;
    this.#zoom
      .filter((event: WheelEvent | TouchEvent) => {
        if ("touches" in event) return !inScrollingPage || event.touches.length > 1;
        return event.type === "wheel" ? !inScrollingPage || event.ctrlKey : event.button === 0;
      })
      .clickDistance(4)
      .on("zoom", ({ transform, sourceEvent }: D3ZoomEvent<SVGSVGElement, unknown>) => {
        layer.setAttribute("transform", transform.toString());
        if (sourceEvent) this.#movedByUser = true;
      });
    select(svg).call(this.#zoom).on("dblclick.zoom", null);
    this.#resizing.observe(svg);
  }

  dispose(): void {
    this.#resizing.disconnect();
  }

  /** Fits a drawing of a new size. One of the same size stays where the user put it. */
  setContent(width: number, height: number): void {
    if (width === this.#content.width && height === this.#content.height) return;
    this.#content = { x: 0, y: 0, width, height };
    this.fit();
  }

  fit(): void {
    const room = roomIn(this.#svg);
    const { width, height } = this.#content;
    if (room.width <= 0 || room.height <= 0 || width === 0) return;
    this.#centre(this.#content, Math.min(maxFitScale, room.width / width, room.height / height));
    this.#movedByUser = false;
  }

  zoomBy(factor: number): void {
    this.#zoom.scaleBy(select(this.#svg), factor);
    this.#movedByUser = true;
  }

  /** Scrolls and zooms until a box is visible and readable. Does nothing if it already is. */
  show(box: Box): void {
    const now = zoomTransform(this.#svg);
    const [left, top] = now.apply([box.x, box.y]);
    const [right, bottom] = now.apply([box.x + box.width, box.y + box.height]);
    const inSight = left >= 0 && top >= 0 && right <= this.#svg.clientWidth && bottom <= this.#svg.clientHeight;
    if (this.#svg.clientWidth === 0 || (inSight && now.k >= readableScale / 1.5)) return;
    this.#centre(box, Math.max(now.k, readableScale));
    this.#movedByUser = true;
  }

  #centre({ x, y, width, height }: Box, scale: number): void {
    const transform = zoomIdentity
      .translate(this.#svg.clientWidth / 2, (this.#svg.clientHeight - footer) / 2)
      .scale(scale)
      .translate(-x - width / 2, -y - height / 2);
    this.#zoom.transform(select(this.#svg), transform);
  }
}
