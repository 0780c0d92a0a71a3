/**
 * Starts a worker from a script of this site. Browsers refuse a worker script from another origin, which is
 * what an embed has. In that case the worker runs a one-line blob that imports the script.
 */
export function startWorker(script: URL): Worker {
  if (script.protocol === "blob:" || script.origin === location.origin) return new Worker(script);
  const stub = new Blob([`importScripts(${JSON.stringify(script.href)})`], { type: "text/javascript" });
  return new Worker(URL.createObjectURL(stub));
}
