/**
 * The HTTP API, which {@code openapi.yaml} in this package describes. It depends on {@code
 * fathom.coordinator.jobs} and the cluster transport, and is the only part of Fathom that uses
 * Jetty.
 */
package fathom.coordinator.api;
