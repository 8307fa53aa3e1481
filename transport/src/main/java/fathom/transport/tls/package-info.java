/**
 * Mutual TLS by role, for the API, the control channel and the exchange. It depends on the JDK
 * alone.
 */
package fathom.transport.tls;
