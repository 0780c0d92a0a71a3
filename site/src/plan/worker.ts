/**
 * Starts a worker from a script of this site. A page may not start one from another origin,
 * as an embed's page would have to, so there a local one-line script imports the script.
 */
export function startWorker(script: URL): Worker {
  if (script.protocol === "blob:" || script.origin === location.origin) return new Worker(script);
  const stub = new Blob([`importScripts(${JSON.stringify(script.href)})`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(stub));
}
