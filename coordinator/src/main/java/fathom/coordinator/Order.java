package fathom.coordinator;

import fathom.protocol.Command;

/** A command, and the index of the worker that it is for. */
public record Order(int worker, Command command) {}
