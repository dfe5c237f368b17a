// The commands that browser/selector_calls.py calls.

const selectorCommands = {
  ...{ namesInUse, pageMarks, isLargePage, readSheet, guessIntent, withdraw, reinstate, strayRules },

  /**
   * From now on, use only the names that another load of the page has too.
   * @param {string[]} otherLoad
   */
  keepToNames(otherLoad) {
    const lasting = new Set(otherLoad);
    fleeting = new Set();
    fleeting = new Set(namesInUse().filter((name) => !lasting.has(name)));
  },

  /** @param {number[][]} groups */
  selectors(groups) {
    const namer = new Namer();
    return groups.map((ids) => namer.list(ids.map(elementOf)));
  },

  /**
   * For each group, the selectors of a rule and a record of what they match.
   * @param {number[][]} groups
   * @param {string[]} own The user's selectors.
   */
  ruleSelectors(groups, own) {
    const namer = new Namer(true, own);
    return groups.map((ids) => {
      const selectors = namer.list(ids.map(elementOf));
      return selectors && { selectors, record: recordOf(matches(selectors.join())) };
    });
  },

  /**
   * The tags that each selector matches, to compare between loads.
   * @param {string[]} selectors
   */
  tagsOf: (selectors) =>
    selectors.map((selector) =>
      matches(selector)
        .map((element) => element.localName)
        .join(),
    ),
};
