// Python, off the page's thread. Each message gets one reply, with a `value` or an `error`.

let pyodide, answer;

// Pyodide itself only logs a package that it could not load.
async function load(packages) {
  const missing = () => packages.filter((name) => !(name in pyodide.loadedPackages));
  if (missing().length) await pyodide.loadPackage(missing());
  if (missing().length) throw new Error(`${missing().join(" and ")} did not download`);
}

// When one of its own files is missing or spoiled, Pyodide only logs it, and may wait for ever.
const spoiled = new Promise((_, reject) => {
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = (...parts) => instantiate(...parts).catch(reject);
  onunhandledrejection = (event) => {
    event.preventDefault();
    reject(event.reason);
  };
});

async function start({ module, lock }) {
  const session = fetch(new URL("session.py", import.meta.url));
  const { loadPyodide } = await import(module);
  const packages = ["numpy", "generalization-notebooks"];
  pyodide = await Promise.race([spoiled, loadPyodide({ lockFileURL: lock, packages })]).catch((error) => {
    console.error(error);
    throw new Error("part of it did not download, or this browser cannot run it");
  });
  await load(packages);
  pyodide.runPython(await (await session).text());
  answer = pyodide.globals.get("answer");
}

async function act({ name, event }) {
  const isSpreadsheet = event.event?.offset === 0 && event.event.data.startsWith("UEsD"); // a zip, in base64
  if (isSpreadsheet) await load(["openpyxl", "et-xmlfile"]);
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
