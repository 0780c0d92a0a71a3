/** Turns the drawing on screen into a file that needs no stylesheet. */

const margin = 20;
/** Browsers refuse a larger canvas. */
const maxPixelsPerSide = 8192;
const painted = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "opacity"];
const written = ["font-family", "font-size", "font-weight", "text-anchor"];

export function toSvg(drawing: SVGSVGElement): Blob {
  const layer = drawing.firstElementChild as SVGGElement;
  const copy = layer.cloneNode(true) as SVGGElement;
  const copies = copy.querySelectorAll("*");
  for (const [index, element] of layer.querySelectorAll("*").entries()) {
    const style = getComputedStyle(element);
    const names = element.localName === "text" ? [...painted, ...written] : painted;
    for (const name of names) copies[index]?.setAttribute(name, style.getPropertyValue(name));
    for (const name of ["role", "tabindex"]) copies[index]?.removeAttribute(name);
  }
  for (const unseen of copy.querySelectorAll(".reach, .halo")) unseen.remove();

  const { x, y, width, height } = layer.getBBox();
  // A picture has no legend, so a caption says that a dotted link is a race and not a real ordering.
  const race = layer.querySelector(".race .line");
  const caption =
    race &&
    element("text", {
      x: margin,
      y: height + 2 * margin,
      fill: getComputedStyle(race).stroke,
      "font-family": "sans-serif",
      "font-size": 11,
    });
  caption?.append("Dotted: should wait, and does not");
  const size = { width: Math.ceil(width + 2 * margin), height: Math.ceil(height + (caption ? 3 : 2) * margin) };
  const svg = element("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}` });
  copy.setAttribute("transform", `translate(${margin - x} ${margin - y})`);
  svg.append(element("rect", { ...size, fill: getComputedStyle(drawing).backgroundColor }), copy, caption ?? "");
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

export async function toPng(drawing: SVGSVGElement): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(toSvg(drawing));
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
