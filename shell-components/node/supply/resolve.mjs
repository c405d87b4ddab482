// Resolve hooks that prefer the project's installed dependencies, and fall back to this copy of
// conch-storm.

import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const LIBRARY = new Map([
  ["conch-storm", "../src/index.js"],
  ["conch-storm/testing", "../src/testing/index.js"],
]);
const PACKAGE_NAME = /^(@[^/]+\/)?[^./#][^/:]*(?=\/|$)/;

/**
 * The folder to search first from a file. A package finds its own dependencies as usual.
 * @param {string} from a path or a URL
 */
export function dependenciesFor(from) {
  return /\/node_modules(\/|$)/.test(from) ? undefined : process.env.CONCH_NODE_MODULES;
}

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  try {
    return await next(specifier, redirect(specifier, context));
  } catch (error) {
    return fallBack(specifier, error);
  }
}

/** @type {import("node:module").ResolveHook} */
export function resolveNow(specifier, context, next) {
  try {
    return next(specifier, redirect(specifier, context));
  } catch (error) {
    return fallBack(specifier, error);
  }
}

/**
 * @param {string} specifier
 * @param {import("node:module").ResolveHookContext} context
 */
function redirect(specifier, context) {
  const modules = dependenciesFor(context.parentURL ?? "");
  const name = PACKAGE_NAME.exec(specifier)?.[0];
  if (!modules || !name || isBuiltin(specifier) || !existsSync(join(modules, name))) return context;
  return { ...context, parentURL: pathToFileURL(join(modules, "../script.js")).href };
}

/**
 * @param {string} specifier
 * @param {unknown} error
 */
function fallBack(specifier, error) {
  const file = LIBRARY.get(specifier);
  if (!file) throw error;
  return { url: new URL(file, import.meta.url).href, shortCircuit: true };
}
