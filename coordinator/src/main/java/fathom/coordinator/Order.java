package fathom.coordinator;

import fathom.protocol.Command;

/** A command, and the name of the worker that it is for. */
public record Order(String worker, Command command) {}
