export function trajectoryHref(trajectory: string, step?: string): string {
  const path = `/trajectories/${encodeURIComponent(trajectory)}`;
  return step === undefined ? path : `${path}?${new URLSearchParams({ step })}`;
}

export function agentHref(agent: string): string {
  return `/agents/${encodeURIComponent(agent)}`;
}
