/**
 * For Node in a process whose embedded database lives only seconds. V8 then optimises only the hottest of its
 * WebAssembly, which halves the processor time that opening one takes.
 */
export const SHORT_LIVED = "--wasm-tiering-budget=200000000";
