package fathom.coordinator;

import fathom.protocol.control.Command;

/** A command, and the name of the worker that it is for. */
public record AddressedCommand(String worker, Command command) {}
