// Python, off the page's thread. Each message gets one reply, with a `value` or an `error`.

let pyodide, answer;

async function start({ module, lock }) {
  const session = fetch(new URL("session.py", import.meta.url));
  const { loadPyodide } = await import(module);
  const packages = ["numpy", "generalization-notebooks"];
  pyodide = await loadPyodide({ lockFileURL: lock, packages });
  // Pyodide only logs a package that it could not load.
  for (const name of packages) if (!(name in pyodide.loadedPackages)) throw new Error(`${name} did not download`);
  pyodide.runPython(await (await session).text());
  answer = pyodide.globals.get("answer");
}

async function act({ name, event }) {
  return answer(name, JSON.stringify(event));
}

onmessage = async ({ data, ports: [reply] }) => {
  try {
    reply.postMessage({ value: await (data.module ? start(data) : act(data)) });
  } catch (error) {
    console.error(error);
    reply.postMessage({ error: String(error.message ?? error).trim().split("\n").at(-1) });
  }
};
