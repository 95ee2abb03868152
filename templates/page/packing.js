/* What the page seldom wants comes gzipped, in base 64. */

export function unpackedText(/** @type {string} */ packed) {
  const bytes = new Blob([Uint8Array.from(atob(packed), (byte) => byte.charCodeAt(0))]);
  return new Response(bytes.stream().pipeThrough(new DecompressionStream("gzip"))).text();
}
