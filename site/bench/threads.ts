/** Says which of the page's threads the CPU time of some work goes to, from a Chromium trace. */
import type { Browser, Page } from "@playwright/test";

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** CPU time, in microseconds. */
  tdur?: number;
  args?: { name?: string; data?: { url?: string; workerThreadId?: number } };
}

const taskNames = ["ThreadControllerImpl::RunTask", "ThreadPool_RunTask"];

/** Names the threads of the pages' processes. A worker is named by its script. */
function threadNames(events: TraceEvent[]): Map<string, string> {
  const pages = new Set(events.filter(({ args }) => args?.name === "CrRendererMain").map(({ pid }) => pid));
  const names = new Map<string, string>();
  for (const { name, pid, tid, args } of events) {
    const script = args?.data?.url?.match(/([a-z-]+?)(-[A-Z0-9]+)?\.js$/)?.[1];
    if (!pages.has(pid) || !args) continue;
    if (name === "TracingSessionIdForWorker" && script) names.set(`${pid} ${args.data?.workerThreadId}`, script);
    if (name === "thread_name" && !names.has(`${pid} ${tid}`)) names.set(`${pid} ${tid}`, args.name ?? "");
  }
  return names;
}

/** Does some work, and gives the milliseconds of CPU time that each kind of thread spent meanwhile, the most first. */
export async function cpuByThread(
  browser: Browser,
  page: Page,
  work: () => Promise<void>,
): Promise<[string, number][]> {
  await browser.startTracing(page, { categories: ["toplevel", "disabled-by-default-devtools.timeline"] });
  await work();
  const events: TraceEvent[] = JSON.parse(String(await browser.stopTracing())).traceEvents;
  const names = threadNames(events);
  const times = new Map<string, number>();
  for (const { name, pid, tid, tdur = 0 } of events) {
    const thread = names.get(`${pid} ${tid}`);
    if (thread && taskNames.includes(name)) times.set(thread, (times.get(thread) ?? 0) + tdur / 1000);
  }
  return [...times].sort(([, a], [, b]) => b - a);
}
