package fathom.protocol.api;

/** The body of every answer that is not a success. */
public record ErrorBody(String error) {}
