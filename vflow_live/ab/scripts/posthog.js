// Shows the variant that a PostHog feature flag names. PostHog assigns the visitor and records the exposure.

import { at, follow, painter, previewed } from "./page.js";

/**
 * @param {import("./page.js").Test} test
 * @param {any} win
 */
export function run(test, win) {
  const show = painter(test);
  const preview = previewed(test);
  let loaded = false;

  const sync = () => {
    try {
      // Reading the flag counts as an exposure, so it is read only on the pages under test. Until PostHog has
      // answered, the value that it remembers from an earlier visit spares the visitor a flash.
      show(at(test.url) && (preview || win.posthog?.getFeatureFlag?.(test.name, { send_event: loaded })));
    } catch (error) {
      show();
      console.error(error);
    }
  };
  const listen = () =>
    win.posthog?.onFeatureFlags(() => {
      loaded = true;
      sync();
    });

  follow(sync);
  sync();
  if (win.posthog?.onFeatureFlags) listen();
  else addEventListener("load", listen);
}
