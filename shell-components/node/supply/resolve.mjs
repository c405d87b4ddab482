// Resolve hooks that fall back to this copy of conch-storm.

const library = new URL("../src/index.js", import.meta.url).href;

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  try {
    return await next(specifier, context);
  } catch (error) {
    return fallBack(specifier, error);
  }
}

/** @type {import("node:module").ResolveHook} */
export function resolveNow(specifier, context, next) {
  try {
    return next(specifier, context);
  } catch (error) {
    return fallBack(specifier, error);
  }
}

/**
 * @param {string} specifier
 * @param {unknown} error
 */
function fallBack(specifier, error) {
  if (specifier !== "conch-storm") throw error;
  return { url: library, shortCircuit: true };
}
