package fathom.worker.checkpoint;

import fathom.worker.frontier.Frontier;

/** The frontier of a depth, the view of what is left of it, and the frontier before it. */
public record Levels(int depth, Frontier previous, Frontier frontier, Frontier untaken) {}
