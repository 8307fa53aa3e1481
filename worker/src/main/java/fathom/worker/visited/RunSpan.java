package fathom.worker.visited;

/** How many states a run holds, and the least and the greatest of their high parts. */
record RunSpan(long states, long first, long last) {}
