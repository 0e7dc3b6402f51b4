import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';

/** No label takes its value from a request, so the number of series is fixed. */
export interface Metrics {
  registry: Registry;
  requests: Histogram<'operation' | 'status'>;
  decisions: Counter<'subject' | 'action'>;
  inspections: Counter<'risk'>;
  uploads: Counter<'content'>;
  state: Record<'up' | 'sessions' | 'queued' | 'workers', Gauge>;
}

export function createMetrics(): Metrics {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const named = (name: string, help: string): { name: string; help: string; registers: Registry[] } => ({
    name: `taintline_${name}`,
    help,
    registers: [registry],
  });
  return {
    registry,
    requests: new Histogram({
      ...named('request_duration_seconds', 'The time taken to answer a request.'),
      labelNames: ['operation', 'status'],
      buckets: [0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10, 60],
    }),
    decisions: new Counter({
      ...named('decisions_total', 'Decisions on calls and commands.'),
      labelNames: ['subject', 'action'],
    }),
    inspections: new Counter({ ...named('inspections_total', 'Results that were inspected.'), labelNames: ['risk'] }),
    uploads: new Counter({
      ...named('uploads_total', 'Accepted uploads, by whether their content was new or known.'),
      labelNames: ['content'],
    }),
    state: {
      up: new Gauge(named('store_up', 'Whether sessions and the queue can be reached.')),
      sessions: new Gauge(named('sessions', 'Open guard sessions.')),
      queued: new Gauge(named('scans_queued', 'Scans that are waiting or running.')),
      workers: new Gauge(named('workers', 'Processes that take scans from the queue.')),
    },
  };
}
