/**
 * The client's end of a connection to the coordinator's HTTP API. It depends on {@code
 * fathom.protocol} and {@code fathom.transport.tls}.
 */
package fathom.transport.http;
