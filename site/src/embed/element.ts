/** embed.js: defines <plan-graph>. The rest, the engine included, loads when the first one scrolls into view. */

const site = new URL(".", import.meta.url);

const nearSight = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      if (!isIntersecting) continue;
      nearSight.unobserve(target);
      // If this fails, the element goes on showing its source as the page wrote it.
      void import("./mount.tsx").then(({ mount }) => mount(target as HTMLElement, site));
    }
  },
  { rootMargin: "300px" },
);

class PlanGraphElement extends HTMLElement {
  connectedCallback(): void {
    if (!this.shadowRoot) nearSight.observe(this);
  }

  disconnectedCallback(): void {
    nearSight.unobserve(this);
  }
}

if (!customElements.get("plan-graph")) customElements.define("plan-graph", PlanGraphElement);
