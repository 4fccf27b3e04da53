// Settings live after the #, as in `#UCurve?degree=12&seed=2;Ridge?penalty=0.1`, so no server sees them.
// The explorer that was touched last comes first, and a link opens at that one.

export function read() {
  const parts = location.hash.slice(1).split(";").map((part) => part.split("?"));
  return new Map(parts.filter(([, query]) => query).map(([name, query]) => [name, Object.fromEntries(new URLSearchParams(query))]));
}

export function fragment(moments) {
  return `#${[...moments].map(([name, settings]) => [name, `${new URLSearchParams(settings)}`].filter(Boolean).join("?")).join(";")}`;
}

const pending = new Map();
let timer;

// Browsers refuse very frequent changes, so the address follows a drag a moment later.
export function write(name, settings) {
  pending.delete(name);
  pending.set(name, settings);
  timer ??= setTimeout(() => {
    const moments = [...[...pending].reverse(), ...[...read()].filter(([other]) => !pending.has(other))];
    const changed = moments.filter(([, settings]) => Object.keys(settings).length);
    history.replaceState(null, "", changed.length ? fragment(changed) : location.pathname + location.search);
    pending.clear();
    timer = null;
  }, 300);
}
