/** Keeps a copy of the site for use without a network. Where a browser refuses, the site still works online. */
export function workOffline(site: URL): void {
  navigator.serviceWorker?.register(new URL("service-worker.js", site)).catch((error: unknown) => {
    console.warn("plangraph will not work offline:", error);
  });
}
