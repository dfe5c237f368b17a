// Playwright's own screenshot assertion on each URL of a job: see rivals.py.
/* global process */
import { appendFileSync } from "node:fs";

import { expect, test } from "@playwright/test";

const { urls, verdicts } = JSON.parse(process.env.JOB);

for (const [number, url] of urls.entries()) {
  test(`run ${number}`, async ({ page }) => {
    await page.goto(url);
    // A failed test would restart the browser, which is no part of what is measured.
    const verdict = await expect(page).toHaveScreenshot("page.png").then(() => "passed", () => "failed");
    appendFileSync(verdicts, `${verdict}\n`);
  });
}
