package fathom.worker.visited.run;

/** How many states a run holds, and the least and the greatest of their high parts. */
public record RunSpan(long states, long first, long last) {}
