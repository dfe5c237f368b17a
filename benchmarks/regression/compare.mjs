// Times pixelmatch and odiff from two PNG files to a count of changed pixels: see rivals.py.
/* global process */
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

import pixelmatch from "pixelmatch";
import { PNG } from "pngjs";

const [before, after, rounds] = process.argv.slice(2);

async function best(work) {
  const times = [];
  for (let round = 0; round <= Number(rounds); round++) {
    const start = performance.now();
    await work();
    times.push((performance.now() - start) / 1000);
  }
  return Math.min(...times);
}

/** Like the other two, it is to tolerate anti-aliasing and write no picture, which its server mode cannot do. */
function odiff() {
  const program = new URL(`node_modules/@odiff/${process.platform}-${process.arch}/odiff`, import.meta.url);
  const { status, error } = spawnSync(program.pathname, [before, after, "--antialiasing"]);
  if (status !== 0 && status !== 22) throw error ?? new Error(`odiff exited with ${status}`);
}

const times = {
  pixelmatch: await best(() => {
    const [a, b] = [before, after].map((file) => PNG.sync.read(readFileSync(file)));
    pixelmatch(a.data, b.data, null, a.width, a.height);
  }),
  odiff: await best(odiff),
};
console.log(JSON.stringify(times));
