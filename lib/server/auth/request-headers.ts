// What the Node server knows about a request and Next does not pass on. lib/server/dashboard.ts sets both.
export const ADDRESS_HEADER = "x-holdfast-address";
export const PATH_HEADER = "x-holdfast-path";
