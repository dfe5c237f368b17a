// Times pixelmatch and odiff from two PNG files to a count of changed pixels: see rivals.py.
/* global process */
import { readFileSync } from "node:fs";

import { ODiffServer } from "odiff-bin";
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

const server = new ODiffServer();
const times = {
  pixelmatch: await best(() => {
    const [a, b] = [before, after].map((file) => PNG.sync.read(readFileSync(file)));
    pixelmatch(a.data, b.data, null, a.width, a.height);
  }),
  // Like the other two, it is asked to tolerate anti-aliasing and to write no picture.
  odiff: await best(() => server.compare(before, after, undefined, { antialiasing: true })),
};
server.stop();
console.log(JSON.stringify(times));
