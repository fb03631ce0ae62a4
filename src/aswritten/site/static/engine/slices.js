// Lets long work share the page with the reader's taps.
aswritten.slices = (() => {
  const MILLISECONDS = 25;

  /** Runs a generator to its result, pausing now and then. It gives up with null once the result is not `wanted()`. */
  return async function inSlices(work, wanted = () => true) {
    for (;;) {
      await new Promise((resume) => setTimeout(resume));
      if (!wanted()) return null;
      for (const end = performance.now() + MILLISECONDS; performance.now() < end; ) {
        const { done, value } = work.next();
        if (done) return value;
      }
    }
  };
})();
