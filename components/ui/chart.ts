/** Props that give Recharts the dashboard's look: `<XAxis {...CHART_AXIS} />`. */
export const CHART_AXIS = { tickLine: false, axisLine: false, tick: { fill: "var(--faint)", fontSize: 11 } } as const;

export const CHART_GRID = { stroke: "var(--line)", vertical: false } as const;

export const CHART_TOOLTIP = {
  isAnimationActive: false,
  cursor: { fill: "var(--hover)", stroke: "var(--line)" },
  contentStyle: { background: "var(--surface)", border: "1px solid var(--line-strong)", borderRadius: 8, fontSize: 12 },
  labelStyle: { color: "var(--ink)", fontWeight: 600 },
  itemStyle: { color: "var(--muted)", padding: 0 },
} as const;
