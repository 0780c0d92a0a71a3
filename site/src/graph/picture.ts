/** Turns the drawing on screen into a file that needs no stylesheet. */

const margin = 20;
const captionSize = 11;
/** Browsers refuse a larger canvas. */
const maxPixelsPerSide = 8192;
const painted = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "opacity"];
const written = ["font-family", "font-size", "font-weight", "text-anchor"];

/** A picture has no legend, so captions say that a dotted link is no real ordering, and that a dashed box is not certain. */
function captionsOf(drawing: SVGSVGElement, notes: string[]): { text: string; fill: string }[] {
  const race = drawing.querySelector(".race .line");
  const possible = drawing.querySelector(".node.possible") ? ["Dashed: possible, depends on a missing value"] : [];
  return [
    ...(race ? [{ text: "Dotted: should wait, and does not", fill: getComputedStyle(race).stroke }] : []),
    ...[...possible, ...notes].map((text) => ({ text, fill: getComputedStyle(drawing).color })),
  ];
}

/** Each of `notes` is a line under the drawing. */
export function toSvg(drawing: SVGSVGElement, notes: string[]): Blob {
  const layer = drawing.firstElementChild as SVGGElement;
  const copy = layer.cloneNode(true) as SVGGElement;
  const copies = copy.querySelectorAll("*");
  for (const [index, element] of layer.querySelectorAll("*").entries()) {
    const style = getComputedStyle(element);
    const names = element.localName === "text" ? [...painted, ...written] : painted;
    for (const name of names) copies[index]?.setAttribute(name, style.getPropertyValue(name));
    for (const name of ["role", "tabindex"]) copies[index]?.removeAttribute(name);
  }
  for (const invisible of copy.querySelectorAll(".reach, .halo")) invisible.remove();

  const { x, y, width, height } = layer.getBBox();
  const captions = captionsOf(drawing, notes).map(({ text, fill }, index) => {
    const place = { x: margin, y: height + (2 + index) * margin };
    const caption = element("text", { ...place, fill, "font-family": "sans-serif", "font-size": captionSize });
    caption.append(text);
    return caption;
  });
  // No letter of the caption's font is much wider than 0.6 of its size.
  const captionWidth = Math.max(0, ...captions.map(({ textContent }) => textContent.length * captionSize * 0.6));
  const size = {
    width: Math.ceil(Math.max(width, captionWidth) + 2 * margin),
    height: Math.ceil(height + (2 + captions.length) * margin),
  };
  const svg = element("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}` });
  copy.setAttribute("transform", `translate(${margin - x} ${margin - y})`);
  svg.append(element("rect", { ...size, fill: getComputedStyle(drawing).backgroundColor }), copy, ...captions);
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

export async function toPng(drawing: SVGSVGElement, notes: string[]): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(toSvg(drawing, notes));
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const scale = Math.min(2, maxPixelsPerSide / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

function element(name: string, attributes: Record<string, string | number>): Element {
  const created = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) created.setAttribute(attribute, String(value));
  return created;
}
