// Starts a bundle from the bytecode that the build saved beside it, which spares each command the compiling.
"use strict";

const { existsSync, readFileSync } = require("node:fs");
const { Script } = require("node:vm");

function compile(filename, source, cachedData) {
  return new Script(`(function (require, __filename, __dirname) {${source}\n})`, { filename, cachedData });
}

/** V8 checks only the length of the source, so the saved file begins with all that its bytecode depends on. */
function headerOf(source) {
  return Buffer.concat([Buffer.from(`${process.version} ${process.arch}\n`), source]);
}

/** What to save as `${file}.bytecode`. */
exports.bytecodeOf = (file) => {
  const { setFlagsFromString } = require("node:v8");
  const source = readFileSync(file);
  setFlagsFromString("--no-lazy");
  const script = compile(file, source);
  setFlagsFromString("--lazy");
  return Buffer.concat([headerOf(source), script.createCachedData()]);
};

exports.start = (file) => {
  const source = readFileSync(file);
  const header = headerOf(source);
  const saved = existsSync(`${file}.bytecode`) ? readFileSync(`${file}.bytecode`) : undefined;
  const bytecode = saved?.subarray(0, header.length).equals(header) ? saved.subarray(header.length) : undefined;
  compile(file, source, bytecode).runInThisContext()(require, file, require("node:path").dirname(file));
};
